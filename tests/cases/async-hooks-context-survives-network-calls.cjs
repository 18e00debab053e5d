// A context store built on createHook, as cls-hooked is, still has its value in socket, HTTP and child process callbacks.
const { createHook } = require('node:async_hooks');
const http = require('node:http'),
  net = require('node:net'),
  fs = require('node:fs'),
  { execFile } = require('node:child_process');
const contexts = new Map(),
  stack = [];
let active;
createHook({
  init(id) {
    if (active !== undefined) contexts.set(id, active);
  },
  before(id) {
    stack.push(active);
    active = contexts.get(id);
  },
  after() {
    active = stack.pop();
  },
  destroy(id) {
    contexts.delete(id);
  },
}).enable();
const server = http.createServer((_req, res) => res.end('ok'));
const calls = {
  timer: (done) => setTimeout(done, 1),
  'fs.readFile': (done) => fs.readFile(__filename, done),
  'net.connect': (done) =>
    net.connect(server.address().port, '127.0.0.1', function () {
      done();
      this.destroy();
    }),
  'http response': (done) =>
    http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => {
      done();
      res.resume();
    }),
  execFile: (done) => execFile('true', done),
};
server.listen(0, '127.0.0.1', async () => {
  for (const [name, call] of Object.entries(calls)) {
    await new Promise((next) => {
      const outer = active;
      active = `for ${name}`;
      call(() => {
        console.log(name, '->', active);
        next();
      });
      active = outer;
    });
  }
  server.close();
});
