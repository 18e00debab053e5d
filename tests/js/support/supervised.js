// Runs a few lines of source under a supervisor.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { makeFolder } = require('./folder.js');
const { until } = require('./serving.js');

const PRELUDE = `
  const fs = require('fs');
  const say = (what, value) => fs.writeSync(1, JSON.stringify({ what, value, pid: process.pid }) + '\\n');
  const serve = (name, options) => {
    const server = require('net').createServer((socket) => socket.end(name));
    return server.listen({ port: 0, host: '127.0.0.1', ...options }, () => say(name, server.address().port));
  };
  const serveHttp = (handler, settings) => {
    const server = Object.assign(require('http').createServer(handler), settings);
    return server.listen(0, '127.0.0.1', () => say('http', server.address().port));
  };
  const blockUntil = (file) => {
    say('blocked');
    while (!fs.existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  };
  const when = (file, then) => (fs.existsSync(file) ? then() : setTimeout(when, 5, file, then));
`;

/**
 * `source` can call the functions of the prelude. serve(name) starts a server that answers with its name.
 * `start` may change how gyre is started, given the function that makes paths in the test's folder.
 */
function supervise(t, flags, source, start = () => ({})) {
  const at = makeFolder(t);
  const deploy = (code, file = 'app.js') => {
    fs.mkdirSync(path.dirname(at(file)), { recursive: true });
    fs.writeFileSync(at(`${file}.new`), PRELUDE + code);
    fs.renameSync(at(`${file}.new`), at(file));
  };
  deploy(source);
  const { script = 'app.js', ...options } = start(at, deploy);
  const child = spawn(process.execPath, [...flags, script], { cwd: at(), ...options });
  t.after(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) child[name].on('data', (chunk) => (output[name] += chunk));
  const events = (name) =>
    output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ what }) => what === name);
  return {
    at,
    child,
    output,
    events,
    deploy,
    ended: once(child, 'close'),
    touch: (name) => fs.writeFileSync(at(name), ''),
    said: (name, count = 1) => until(() => events(name).length >= count && events(name)),
    logged: (pattern) => until(() => pattern.test(output.stderr)),
    reload(code) {
      if (code !== undefined) deploy(code);
      child.kill('SIGHUP');
    },
  };
}

/** What the server on a port or a path says, or the code of the error. */
const ask = (where) =>
  text(typeof where === 'number' ? net.connect(where, '127.0.0.1') : net.connect(where)).catch((error) => error.code);

const distinct = (events, key = 'value') => [...new Set(events.map((event) => event[key]))];

/** One HTTP/1 connection that is never reopened. Responses must have a Content-Length. */
class Line {
  received = '';

  /** With `tls`, its options, it is HTTPS. */
  constructor(port, tls) {
    this.socket = (tls ? require('node:tls') : net).connect({ port, host: '127.0.0.1', ...tls }).unref();
    this.socket.on('data', (data) => (this.received += data)).on('error', () => {});
  }

  /** Resolves when the kernel has the requests. */
  send(...paths) {
    const requests = paths.map((each) => `GET ${each} HTTP/1.1\r\nHost: x\r\n\r\n`);
    return new Promise((resolve) => this.socket.write(requests.join(''), resolve));
  }

  /** The next response. Both its fields are 'closed' if there will be none. */
  next() {
    return until(() => {
      const [head, length] = /^[\s\S]*?content-length: (\d+)[\s\S]*?\r\n\r\n/i.exec(this.received) ?? [];
      const end = head?.length + Number(length);
      if (!(this.received.length >= end)) return this.socket.closed && { head: 'closed', body: 'closed' };
      const body = this.received.slice(head.length, end);
      this.received = this.received.slice(end);
      return { head, body };
    });
  }

  async get(target = '/') {
    await this.send(target);
    return (await this.next()).body;
  }
}

module.exports = { Line, ask, distinct, supervise };
