// Runs tests/fixtures/serve/app.js under flags, and sends it traffic.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { makeFolder } = require('./folder.js');

const APP = path.join(__dirname, '../../fixtures/serve/app.js');

/** Asks until the answer is truthy. The limit only ends a test that has failed. */
async function until(ask) {
  for (const limit = Date.now() + 30_000; Date.now() < limit; await sleep(5)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Never true: ${ask}`);
}

/** A target that has authorities to trust speaks HTTPS. */
const clientFor = ({ ca }) => (ca ? https : http);

async function send(options, body) {
  const request = clientFor(options)
    .request({ agent: false, ...options })
    .end(body);
  const [response] = await once(request, 'response');
  const { statusCode: status, headers } = response;
  const content = await text(response);
  return { status, headers, content, reused: request.reusedSocket, ...(content[0] === '{' && JSON.parse(content)) };
}

class App {
  events = [];
  log = '';
  #number = 0;

  /** Resolves when every loop serves. */
  static async start(t, flags, env = {}) {
    const app = new App(t, ['--metrics=0', ...flags], env);
    app.metricsPort = (await app.logged(/metrics are at http:\/\/127\.0\.0\.1:(\d+)/))[1];
    await until(async () => (await app.loops()).every((loop) => loop.up));
    const [{ at }] = await app.said('listening', (await app.loops()).length);
    app.target = at.port ? { host: '127.0.0.1', port: at.port } : { socketPath: app.at(at) };
    return app;
  }

  constructor(t, flags, env) {
    this.at = makeFolder(t, { version: 'one', ran: '' });
    this.child = spawn(process.execPath, [...flags, APP], { cwd: this.at(), env: { ...process.env, ...env } });
    this.ended = once(this.child, 'close');
    t.after(() => this.child.kill('SIGKILL'));
    this.child.stderr.setEncoding('utf8').on('data', (chunk) => (this.log += chunk));
    require('node:readline')
      .createInterface(this.child.stdout)
      .on('line', (line) => this.events.push(JSON.parse(line)));
  }

  write(name, contents = '') {
    fs.writeFileSync(this.at(name), contents);
  }

  logged(pattern) {
    return until(() => pattern.exec(this.log));
  }

  /** All events of a kind, once there are that many. */
  async said(name, count = 1) {
    const found = () => this.events.filter(({ event }) => event === name);
    await until(() => found().length >= count);
    return found();
  }

  ask(path, options) {
    return send({ host: '127.0.0.1', port: this.metricsPort, path, ...options });
  }

  async loops() {
    return (await this.ask('/status.json')).loops;
  }

  async total(key) {
    return (await this.loops()).reduce((sum, loop) => sum + loop[key], 0);
  }

  get(path, options) {
    return send({ ...this.target, path, ...options });
  }

  /** One keep-alive connection. Resolves to a function that sends on it, with the `pid` that first answered. */
  async connect(options) {
    const agent = new (clientFor(this.target).Agent)({ keepAlive: true, maxSockets: 1 });
    const on = (path, body) => send({ ...this.target, ...options, agent, path, method: body ? 'POST' : 'GET' }, body);
    this.ended.then(() => agent.destroy());
    return Object.assign(on, { pid: (await on('/')).pid });
  }

  async connectMany(count, options) {
    const connections = [];
    while (connections.length < count) connections.push(await this.connect(options));
    return connections;
  }

  /** Connects until each loop has answered on a connection. A loop that is behind gets none for the moment. */
  async connectToEach() {
    const { length } = await this.loops();
    const connections = [];
    await until(async () => {
      connections.push(await this.connect());
      return new Set(connections.map(({ pid }) => pid)).size === length;
    });
    return connections;
  }

  /** Sends numbered requests, one after another on each of several connections, until stopped. */
  async startTraffic({ count = 8, stopOnRefusal = false } = {}) {
    const answers = [];
    const failures = [];
    let running = true;
    const run = async (on) => {
      while (running) {
        const number = ++this.#number;
        const body = number % 3 === 0 ? 'x'.repeat(number % 5000) : '';
        try {
          const answer = await on(`/${number % 50 === 0 ? 'socket' : 'n'}/${number}`, body);
          answers.push({ ...answer, sent: { number, size: body.length } });
        } catch (error) {
          failures.push({ number, code: error.code });
          if (stopOnRefusal && error.syscall === 'connect') return;
        }
        await sleep(1);
      }
    };
    const connections = await this.connectMany(count);
    const done = Promise.all(connections.map(run));
    this.ended.then(() => {
      running &&= stopOnRefusal;
    });

    /** Checks that no request ran twice or got another's answer, and returns which ran. */
    const account = async () => {
      await done;
      const ran = fs.readFileSync(this.at('ran'), 'utf8').split('\n').slice(0, -1).map(Number);
      const distinct = new Set(ran);
      assert.equal(distinct.size, ran.length);
      for (const { status, number, size, sent } of answers) {
        assert.deepEqual({ status, number, size, ran: distinct.has(number) }, { status: 200, ...sent, ran: true });
      }
      assert.equal(answers.length + failures.length, this.#number);
      return distinct;
    };
    return {
      answers,
      failures,
      connections,
      account,
      /** Resolves after that many more answers that pass `test`. */
      more(wanted, test = () => true) {
        const from = answers.length;
        return until(() => answers.slice(from).filter(test).length >= wanted);
      },
      stop() {
        running = false;
        return account();
      },
    };
  }
}

/** A zombie has ended too: a container may have nothing that reaps orphans. */
function isRunning(pid) {
  try {
    return !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

module.exports = { App, isRunning, send, until };
