// One copy of a running program: its objects by name, and the journal of what each of them did in each turn.

const { AsyncLocalStorage } = require('node:async_hooks');
const { Transcriber, payload } = require('./payloads');

const WRITABLE = ['writableEnded', 'writableFinished', 'writableLength', 'writableNeedDrain', 'writableCorked'];
const READABLE = ['readable', 'readableEnded'];
const DUPLEX = ['end', 'drain', 'finish', 'timeout', 'error', 'close'];

/** The events that are noted for each kind of object, and the properties that `look` reads. */
const KINDS = {
  socket: {
    events: ['connect', 'secureConnect', ...DUPLEX],
    state: ['destroyed', 'readyState', 'writable', ...READABLE, ...WRITABLE],
  },
  incoming: {
    events: ['end', 'aborted', 'timeout', 'error', 'close'],
    state: ['destroyed', 'aborted', 'complete', ...READABLE],
  },
  outgoing: {
    events: ['socket', 'continue', 'abort', 'drain', 'finish', 'timeout', 'error', 'close'],
    state: ['destroyed', 'headersSent', 'reusedSocket', ...WRITABLE],
  },
  stream: {
    events: ['response', 'trailers', 'aborted', ...DUPLEX],
    state: ['destroyed', 'closed', 'aborted', 'rstCode', 'headersSent', 'writableEnded', 'writableFinished'],
  },
  session: { events: ['connect', 'goaway', 'timeout', 'error', 'close'], state: ['destroyed', 'closed'] },
  /** Acted on, but not watched. */
  tool: { events: [], state: [] },
};

/** Holds the number of the exchange on whose behalf code runs. */
const exchange = new AsyncLocalStorage();
const exchangeOf = (name) => /\d/.exec(name)?.[0];

function describe(value) {
  if (value instanceof Error) {
    if (value.syscall) return `${value.syscall} ${value.code}`;
    return value.code && value.code !== 'ECONNRESET' ? value.code : value.message;
  }
  return typeof value === 'number' || typeof value === 'boolean' ? `${value}` : (value?.[':status'] ?? '');
}

class Actor {
  #transcriber = null;
  writes = 0;
  corks = 0;
  /** In HTTP/1, the object may not see the async context of another exchange. */
  guardsContext = false;

  constructor(stage, name, kind, object) {
    Object.assign(this, { stage, name, kind, object });
    for (const event of KINDS[kind].events) object.on(event, (value) => this.report(event, describe(value)));
  }

  note(entry) {
    this.stage.entriesOf(this.name).push(entry);
  }

  /** Notes an event, and runs the steps that wait for it. */
  report(event, detail = '') {
    const context = this.guardsContext ? exchange.getStore() : undefined;
    const isForeign = context !== undefined && context !== exchangeOf(this.name);
    this.note(`${event} ${detail}`.trim() + (isForeign ? ` in the context of exchange ${context}` : ''));
    this.stage.trigger(this.name, event);
  }

  read() {
    if (this.#transcriber) return this;
    this.#transcriber = new Transcriber();
    this.object.on('data', (chunk) => {
      const words = this.#transcriber.read(chunk);
      this.stage.activity.count++;
      if (words) {
        const entries = this.stage.entriesOf(this.name);
        entries.push((entries.at(-1)?.startsWith('data ') ? entries.pop() : 'data ') + words);
      }
      this.stage.trigger(this.name, 'data');
    });
    return this;
  }

  /** Calls `write` or `end`. */
  send(method, name, flags = '') {
    const label = `${method} #${++this.writes}`;
    const args = name === null ? [] : [payload(name, flags.includes('buffer'))];
    if (flags.includes('callback')) args.push((error) => this.report('callback', `of ${label} ${describe(error)}`));
    this.note(`call ${label} ${JSON.stringify(name)}`);
    if (this.object[method](...args) === false) this.note('returns false');
  }

  look() {
    const facts = KINDS[this.kind].state.flatMap((key) => {
      // What a destroyed object still holds will never be sent.
      const value = key === 'writableLength' && this.object.destroyed ? 0 : this.object[key];
      return value ? [value === true ? key : `${key}=${value}`] : [];
    });
    this.note(['state', ...facts].join(' '));
  }
}

/** What a step can do. Any other name is a method, to call with the step's arguments. */
const ACTIONS = {
  write: (actor, name, flags) => actor.send('write', name, flags),
  end: (actor, name, flags) => actor.send('end', name, flags),
  look: (actor) => actor.look(),
  /** The socket under a message is read by HTTP, until a program says `read`. */
  resume: (actor) => (actor.name.endsWith('.socket') ? actor : actor.read()).object.resume(),
  read: (actor) => actor.read().object.resume(),
  cork(actor) {
    actor.corks++;
    actor.object.cork();
  },
  uncork(actor) {
    if (actor.corks === 0 || actor.object.writableEnded) return;
    actor.corks--;
    actor.object.uncork();
  },
  /** Node throws if a response has given its socket back. */
  setTimeout: ({ kind, object }, delay) => (kind === 'incoming' && !object.socket) || object.setTimeout(delay),
  fail: ({ object }) => object.destroy(new Error('on purpose')),
  /** Sets the length to that of all that the program writes to the object, up to its `end`. */
  declareLength({ stage, name, object }) {
    const steps = stepsOf(stage.program).filter(([to, action]) => to === name && /^(write|end)$/.test(action));
    const count = steps.findIndex(([, action]) => action === 'end') + 1 || steps.length;
    const sizes = steps.slice(0, count).map(([, , text]) => Buffer.byteLength(payload(text ?? '', true)));
    object.setHeader(
      'content-length',
      sizes.reduce((sum, size) => sum + size, 0),
    );
  },
  /** Wraps `write`, as packages that count bytes do. */
  patch(actor) {
    const { write } = actor.object;
    const transcriber = new Transcriber();
    actor.object.write = function (chunk, encoding, ...rest) {
      const words = transcriber.read(Buffer.from(chunk, typeof encoding === 'string' ? encoding : undefined));
      const entries = actor.stage.entriesOf(`${actor.name}.write`);
      if (words) entries.push((entries.pop() ?? 'sees ') + words);
      return write.call(this, chunk, encoding, ...rest);
    };
  },
};

const stepsOf = ({ turns }) =>
  turns.flatMap(({ steps, replies = [] }) => [steps, ...replies.map((r) => r.steps)].flat());

class Stage {
  actors = new Map();
  /** For each turn, the entries of each object. */
  journal = [];
  /** What ends the program's connections, whatever state they are in. */
  cleanups = [];
  #replies = [];

  constructor(program, activity) {
    Object.assign(this, { program, activity });
  }

  entriesOf(name) {
    this.activity.count++;
    const turn = this.journal.at(-1);
    turn[name] ??= [];
    return turn[name];
  }

  add(name, kind, object) {
    const actor = new Actor(this, name, kind, object);
    this.actors.set(name, actor);
    return actor;
  }

  /** A message's socket is not touched before a step names it, because a runtime may make it only then. */
  #find(name) {
    if (this.actors.has(name) || !name.endsWith('.socket')) return this.actors.get(name);
    const socket = this.actors.get(name.slice(0, -'.socket'.length))?.object.socket;
    if (!socket) return undefined;
    return this.actors.values().find(({ object }) => object === socket) ?? this.add(name, 'socket', socket);
  }

  begin({ steps, replies = [] }) {
    this.journal.push({});
    this.#replies = [...replies];
    this.perform(steps);
  }

  trigger(name, event) {
    const index = this.#replies.findIndex(({ on }) => on[0] === name && on[1] === event);
    if (index >= 0) this.perform(this.#replies.splice(index, 1)[0].steps);
  }

  /** A step on an object that does not exist does nothing, so any part of a program is a program. */
  perform(steps) {
    for (const [name, action, ...args] of steps) {
      const actor = this.#find(name);
      if (!actor) continue;
      const isOwn = actor.kind !== 'tool' && action in ACTIONS;
      try {
        // A reply runs in the context of the event that it answers, which may be another exchange's.
        exchange.run(exchangeOf(name), () => (isOwn ? ACTIONS[action](actor, ...args) : actor.object[action](...args)));
      } catch (error) {
        actor.note(`${action} throws ${describe(error)}`);
      }
    }
  }
}

module.exports = { Stage, describe, exchange, stepsOf };
