// Runs programs, and tells what their objects did. It answers each line of JSON on its input.
//
// A program is { scene, options, turns }. A turn is { steps, replies }, and a step is [object, action, ...arguments].
// A reply is { on: [object, event], steps }, and runs inside that event. Both ends of a connection are in this process,
// and loopback delivers during the call that sends. So a turn is over when the loop has gone round idle a few times.

const { once } = require('node:events');
const { createInterface } = require('node:readline');
const { setTimeout: sleep } = require('node:timers/promises');
const tls = require('node:tls');
const SCENES = require('./scenes');
const { splitReads } = require('./split-reads');
const { Stage, describe, stepsOf } = require('./stage');

const IDLE_ROUNDS = 12;

class Interpreter {
  #activity = { count: 0 };
  /** Servers by their settings. They outlive a program, because a TLS server is dear to make. */
  #hosts = new Map();
  #stages = [];
  #credentials;
  #trust;

  constructor({ key, cert, ca }) {
    this.#credentials = { key, cert, ecdhCurve: 'X25519' };
    this.#trust = { secureContext: tls.createSecureContext({ ca, ecdhCurve: 'X25519' }), servername: 'localhost' };
  }

  /** An uncaught error cannot be traced to one copy, so all have it, once. */
  noteUncaught(error) {
    for (const stage of this.#stages) stage.entriesOf('process')[0] ??= `uncaught ${describe(error)}`;
  }

  /**
   * Runs `copies` of a program in step, and returns their distinct journals as JSON. `patience` lengthens each wait.
   * With `spreads`, the pieces of a raw script arrive one by one, as a network may have it. With `splits`, they
   * arrive together, and the server runs ticks between them.
   */
  async run(program, { copies = 1, patience = 1, spreads = false, splits = false } = {}) {
    const hosts = [];
    for (let copy = 0; copy < copies; copy++) hosts.push(await this.#host(program, copy));
    const stages = hosts.map((host) => this.#stage(program, host));
    this.#stages = stages;
    const accepts = program.options.secure ? 'secureConnection' : 'connection';
    if (splits) for (const { server } of hosts) server.on(accepts, splitReads);
    const play = async (turnOf) => {
      for (const stage of stages) stage.begin(turnOf(stage));
      await this.#settle(patience);
    };

    for (const turn of program.turns) {
      if (spreads && turn.isScript) {
        await play(() => ({ ...turn, steps: [] }));
        for (const step of turn.steps.filter(([, action]) => action === 'write')) {
          for (const stage of stages) stage.perform([step]);
          await this.#settle(patience);
        }
      } else await play(() => turn);
      const timed = turn.steps.filter(([, action]) => action === 'setTimeout');
      if (timed.length > 0) await this.#outlastTimeouts(timed, patience);
    }
    const onAll = (stage, action, kinds) => ({
      steps: [...stage.actors.values()].filter(({ kind }) => kinds.test(kind)).map(({ name }) => [name, action]),
    });
    // What was held back is let through, so that a loss shows.
    const paused = stepsOf(program).filter(([, action]) => action === 'pause');
    await play(() => ({ steps: paused.map(([name]) => [name, 'resume']) }));
    await play((stage) => onAll(stage, 'look', /socket|incoming|outgoing|stream|session/));
    const journals = new Set(stages.map(({ journal }) => JSON.stringify(journal.map(sortedByName))));

    for (const stage of stages) for (const cleanup of stage.cleanups) cleanup();
    for (const { server } of hosts) server.off(accepts, splitReads).closeAllConnections?.();
    await this.#settle(1);
    return [...journals];
  }

  async #host({ scene, options }, copy) {
    const { secure, serverHalfOpen, takesUpgrades, compatible } = options;
    const create = SCENES[scene].server;
    const key = [create.name, copy, !secure, !serverHalfOpen, !takesUpgrades, !compatible].join();
    if (this.#hosts.get(key)?.server.listening) return this.#hosts.get(key);
    const host = { report: (...event) => host.stage.actors.get('listener').report(...event) };
    host.server = create(host, { ...options, credentials: secure ? this.#credentials : undefined });
    await once(host.server.listen(0, '127.0.0.1'), 'listening');
    host.port = host.server.address().port;
    this.#hosts.set(key, host);
    return host;
  }

  #stage(program, host) {
    const stage = new Stage(program, this.#activity);
    host.stage = stage;
    const target = { host: '127.0.0.1', port: host.port, ...(program.options.secure && this.#trust) };
    stage.add('dialer', 'tool', SCENES[program.scene].client(stage, target));
    const listener = stage.add('listener', 'tool', {
      close() {
        listener.note('call close');
        host.server.close(() => listener.report('close'));
      },
    });
    return stage;
  }

  #settle(patience) {
    return new Promise((resolve) => {
      let [seen, idle] = [-1, 0];
      const check = () => {
        idle = seen === this.#activity.count ? idle + 1 : 0;
        seen = this.#activity.count;
        if (idle < IDLE_ROUNDS * patience) setImmediate(check);
        else resolve();
      };
      check();
    });
  }

  /** Timers fire in order, so ours follow the program's. That starts again once if a write was under way. */
  async #outlastTimeouts(steps, patience) {
    for (let round = 0; round < 2; round++) await sleep(2);
    for (const stage of this.#stages) stage.perform(steps.map(([name]) => [name, 'setTimeout', 0]));
    await this.#settle(patience);
  }
}

const sortedByName = (turn) => Object.fromEntries(Object.entries(turn).sort(([a], [b]) => (a < b ? -1 : 1)));

async function main() {
  let interpreter;
  process.on('uncaughtException', (error) => interpreter.noteUncaught(error));
  for await (const line of createInterface({ input: process.stdin })) {
    const { credentials, program, settings } = JSON.parse(line);
    if (credentials) interpreter = new Interpreter(credentials);
    else console.log(JSON.stringify(await interpreter.run(program, settings)));
  }
  process.exit();
}

main();
