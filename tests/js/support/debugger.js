// A program under a debugger, and a client of the DevTools protocol.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { makeFolder } = require('./folder.js');
const { until } = require('./serving.js');

class Client {
  #lastId = 0;
  #messages = [];
  #scripts = new Map();

  static async connect(t, url) {
    const client = new Client();
    client.socket = new WebSocket(url);
    client.socket.onmessage = ({ data }) => client.receive(JSON.parse(data));
    client.write = (message) => client.socket.send(JSON.stringify(message));
    t.after(() => client.socket.close());
    await once(client.socket, 'open');
    return client;
  }

  /** Is given each message before the client keeps it. */
  onMessage = () => {};

  receive(message) {
    this.onMessage(message);
    if (message.method === 'Debugger.scriptParsed') this.#scripts.set(message.params.scriptId, message.params.url);
    else this.#messages.push(message);
  }

  async #take(matches) {
    await until(() => this.#messages.some(matches));
    return this.#messages.splice(this.#messages.findIndex(matches), 1)[0];
  }

  async call(method, params) {
    const id = ++this.#lastId;
    this.write({ id, method, params });
    const { result, error } = await this.#take((message) => message.id === id && !message.sessionId);
    if (error) throw new Error(error.message);
    return result;
  }

  /** The parameters of the oldest such event that has not been taken. */
  async event(method) {
    return (await this.#take((message) => message.method === method && !message.sessionId)).params;
  }

  /** Turns on what every debugger does, and lets a waiting program run. */
  async begin(commands = {}) {
    for (const [method, params] of Object.entries({ 'Runtime.enable': {}, 'Debugger.enable': {}, ...commands }))
      await this.call(method, params);
    await this.call('Runtime.runIfWaitingForDebugger');
    return this;
  }

  /** Waits for a pause. `place` is such as "app.js:3". */
  async paused() {
    const pause = await this.event('Debugger.paused');
    const [{ callFrameId, location }] = pause.callFrames;
    const place = `${this.#scripts.get(location.scriptId).split('/').at(-1)}:${location.lineNumber + 1}`;
    const read = async (expression) =>
      (await this.call('Debugger.evaluateOnCallFrame', { callFrameId, expression })).result.value;
    return { ...pause, place, read };
  }
}

/** Starts gyre in a new folder with these files. */
function startDebugged(t, files, args, options = {}) {
  const at = makeFolder(t, files);
  const child = spawn(process.execPath, args, { cwd: at(), timeout: 60_000, killSignal: 'SIGKILL', ...options });
  t.after(() => child.kill());
  const program = { at, child, output: '', ended: once(child, 'close') };
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (program.output += text));
  let used = 0;
  return Object.assign(program, {
    printed: (pattern) => until(() => pattern.exec(program.output)),
    /** The next URL that the program or a child of it prints. */
    async nextUrl() {
      const index = used++;
      return until(() => program.output.match(/ws:\S+(?=\n)/g)?.[index]);
    },
    attach: async () => Client.connect(t, await program.nextUrl()),
  });
}

module.exports = { Client, startDebugged };
