// Makes a program from a seed. interpreter.js says what a program is, and scenes.js what its objects are.

const { createHash } = require('node:crypto');
const { seededRandom } = require('../../js/support/random');
const { stepsOf } = require('./stage');

// The weights of what is done to an object.
const WRITING = { write: 10, end: 6, cork: 1, uncork: 3, look: 2 };
const READING = { pause: 2, resume: 2 };
const ENDING = { destroy: 1, fail: 1 };
const SOCKET = { ...WRITING, ...READING, ...ENDING, end: 3, resetAndDestroy: 1, destroySoon: 1 };
const OUTGOING = { ...WRITING, ...ENDING, end: 10, flushHeaders: 1 };
const INCOMING = { ...READING, ...ENDING, look: 2 };
const UNDER_MESSAGE = { ...READING, ...ENDING, look: 2, cork: 1, uncork: 3, end: 1, resetAndDestroy: 1, patch: 1 };
/** A socket that speaks HTTP writes only what its script says: malformed messages are for the parsers' comparison. */
const RAW = { ...READING, ...ENDING, end: 2, resetAndDestroy: 1 };
const STREAM = { ...WRITING, ...READING, ...ENDING, close: 2 };
const SESSION = { ...ENDING, close: 2, look: 1 };
const CARRIER = { destroy: 1, resetAndDestroy: 1 };

class Writer {
  turns = [];
  options = {};
  /** The objects that may exist by now, at each end: { name, weight, actions, events }. */
  cast = { client: [], server: [] };
  multiplexes = false;
  #ended = new Set();
  #corked = new Set();
  #texts = 0;

  constructor(seed) {
    this.below = seededRandom(createHash('sha1').update(`${seed}`).digest().readUInt32LE());
    // Only one end writes more than the kernel holds, since the order of two long transfers is a race.
    this.floods = this.weighted({ client: 1, server: 2, neither: 12 });
  }

  oneIn = (count) => this.below(count) === 0;
  pick = (list) => list[this.below(list.length)];

  weighted(weights) {
    const entries = Object.entries(weights);
    let rest = this.below(entries.reduce((sum, [, weight]) => sum + weight, 0));
    for (const [key, weight] of entries) {
      rest -= weight;
      if (rest < 0) return key;
    }
  }

  /** Turns each option on with a chance of one in its number. */
  choose(chances) {
    for (const [name, count] of Object.entries(chances)) if (this.oneIn(count)) this.options[name] = true;
  }

  enter(side, name, weight, actions, events = []) {
    const role = { name, weight, actions, events };
    this.cast[side].push(role);
    return role;
  }

  text(side) {
    const size = this.weighted({
      small: 12,
      accented: 2,
      // Node 26.10 sends stray bytes, or hangs, if an empty chunk is the last of an HTTP/2 stream's queued writes.
      empty: this.multiplexes && !this.options.isRacy ? 0 : 1,
      medium: 1,
      // TLS sends this in two calls, and a reset from a closed peer races with the second.
      // And how far a body is buffered for no reader is the runtime's choice.
      big: this.options.secure || this.options.ignoresBodies ? 0 : 1,
      huge: side === this.floods ? 8 : 0,
    });
    const letter = String.fromCharCode(65 + (this.#texts++ % 26));
    return { small: letter.repeat(3), accented: `${letter}é€`, empty: '' }[size] ?? size;
  }

  step(side, { name, actions }, chosen) {
    let action = chosen ?? this.weighted(actions);
    // Writing after the end is a mistake that programs make, but not often.
    if (this.#ended.has(name) && /^(write|end)$/.test(action) && !this.oneIn(8)) action = 'look';
    if (action === 'end') this.#ended.add(name);
    if (action === 'cork') this.#corked.add(name);
    if (action === 'uncork' && !this.#corked.delete(name)) action = 'look';
    if (action === 'look' && this.options.secure && this.floods === side) action = 'uncork';
    if (action === 'resetAndDestroy' && this.options.secure) action = 'destroy';
    if (action === 'close' && actions === STREAM) return [name, action, this.pick([0, 2, 8])];
    if (action !== 'write' && action !== 'end') return [name, action];
    if (actions === RAW) return [name, action, null, ''];
    const flags = [this.oneIn(2) && 'buffer', this.oneIn(2) && 'callback'].filter(Boolean).join(' ');
    const text = action === 'end' && this.oneIn(2) ? null : this.text(side);
    // Node gives the kernel even an empty write to a socket, and may hear of a reset from it.
    return [name, action, text === '' && actions !== OUTGOING && !this.multiplexes ? 'small' : text, flags];
  }

  /** Later objects are likelier, because earlier exchanges tend to be over. */
  role(side) {
    const roles = this.cast[side];
    return roles[this.weighted(roles.map(({ weight }, index) => weight * (index < roles.length - 4 ? 1 : 3)))];
  }

  steps(side, most = 3) {
    if (this.cast[side].length === 0) return [];
    return Array.from({ length: 1 + this.below(most) }, () => this.step(side, this.role(side)));
  }

  /** What a well-behaved program does with a message, or the start of it. */
  message(side, role) {
    const steps = Array.from({ length: this.below(3) }, () => this.step(side, role, 'write'));
    if (!this.oneIn(3)) steps.push(this.step(side, role, 'end'));
    if (this.oneIn(3)) steps.splice(this.below(steps.length + 1), 0, ...this.steps(side, 2));
    return steps;
  }

  turn(steps, ...replies) {
    this.turns.push({ steps, replies });
  }

  /** One end acts, and the other may answer from inside an event. */
  freeTurn(side = this.pick(['client', 'server'])) {
    if (this.cast[side].length === 0) return;
    const role = this.role(side);
    if (role.actions !== CARRIER && this.oneIn(25)) return this.turn([[role.name, 'setTimeout', 1]]);
    this.turn(this.steps(side), ...this.replies(side === 'client' ? 'server' : 'client'));
  }

  replies(side) {
    // How much of a long transfer has been done when its first chunk arrives is a race.
    const isDeterminate = (event) => event !== 'data' || this.floods === 'neither';
    const events = this.cast[side].flatMap(({ name, events }) => events.filter(isDeterminate).map((e) => [name, e]));
    return events.length > 0 && this.oneIn(2) ? [{ on: this.pick(events.slice(-5)), steps: this.steps(side) }] : [];
  }

  freeTurns(most) {
    for (let count = this.below(most + 1); count > 0; count--) this.freeTurn();
  }

  /** Sends raw pieces, a few in each turn. A piece is { text, replies }, where `replies` makes those that it sets off. */
  script(name, pieces) {
    while (pieces.length > 0) {
      const sent = pieces.splice(0, 1 + this.below(4));
      const steps = sent.map(({ text }) => [name, 'write', text, '']);
      this.turn([[name, 'cork'], ...steps, [name, 'uncork']], ...sent.flatMap(({ replies }) => replies?.() ?? []));
      this.turns.at(-1).isScript = true;
      this.freeTurns(1);
    }
  }
}

const SOCKET_EVENTS = ['data', 'data', 'data', 'end'];
const BODY_EVENTS = ['data', 'end'];

function sockets(writer) {
  writer.choose({ clientHalfOpen: 3, serverHalfOpen: 3 });
  writer.enter('client', 'client', 1, SOCKET, SOCKET_EVENTS);
  writer.enter('server', 'server', 1, SOCKET, SOCKET_EVENTS);
  const early = writer.oneIn(4) ? writer.steps('client') : [];
  // A reset from a server that has only just accepted races with the client's 'connect'.
  const greeting = early.length === 0 && writer.oneIn(3) ? writer.steps('server') : [];
  const steps = greeting.filter(([, action]) => action !== 'resetAndDestroy');
  writer.turn([['dialer', 'connect'], ...early], ...(steps.length > 0 ? [{ on: ['server', 'arrives'], steps }] : []));
  writer.freeTurn();
  writer.freeTurns(4);
}

/** The reply that is a server's request handler. */
function handler(writer, number, underMessage) {
  writer.enter('server', `req${number}`, 2, INCOMING, BODY_EVENTS);
  if (underMessage && writer.oneIn(3)) writer.enter('server', `req${number}.socket`, 3, underMessage);
  const response = writer.enter(
    'server',
    `res${number}`,
    6,
    underMessage ? OUTGOING : { ...OUTGOING, cork: 0, uncork: 0 },
  );
  const head = writer.oneIn(4) ? [[response.name, 'declareLength']] : [];
  const steps = writer.oneIn(5) ? [] : [...head, ...writer.message('server', response)];
  return { on: [`req${number}`, writer.oneIn(4) ? 'end' : 'arrives'], steps };
}

/** The steps with which an HTTP/1 client begins an exchange. */
function request(writer, number, headers) {
  const role = writer.enter('client', `request${number}`, 4, { ...OUTGOING, abort: 1 });
  if (writer.oneIn(3))
    return [['dialer', 'request', number, 'GET', headers], writer.step('client', role, 'end').with(2, null)];
  const head = writer.oneIn(4) ? [[role.name, 'declareLength']] : [];
  return [['dialer', 'request', number, 'POST', headers], ...head, ...writer.message('client', role)];
}

function awaitResponse(writer, number) {
  writer.enter('client', `response${number}`, 2, INCOMING, ['arrives', ...BODY_EVENTS]);
  if (writer.oneIn(4)) writer.enter('client', `request${number}.socket`, 2, UNDER_MESSAGE);
}

function maybeAbort(writer, number) {
  if (writer.options.hasSignals && writer.oneIn(2)) writer.turn([['dialer', 'abort', number]]);
}

function chooseAgent(writer) {
  writer.choose({ hasSignals: 6 });
  if (!writer.oneIn(4)) writer.options.keepAlive = true;
  if (writer.oneIn(2)) writer.options.maxSockets = 1;
}

function exchanges(writer) {
  chooseAgent(writer);
  writer.choose({ ignoresBodies: 4 });
  for (let number = 1, last = 1 + writer.below(3); number <= last; number++) {
    const steps = request(writer, number, writer.oneIn(12) ? { expect: '100-continue' } : {});
    awaitResponse(writer, number);
    writer.turn(steps, handler(writer, number, UNDER_MESSAGE));
    maybeAbort(writer, number);
    writer.freeTurns(2);
  }
}

/** A head's last fields, and the pieces of the body that they announce. */
function framedBody(writer, side) {
  const text =
    side === writer.floods
      ? 'huge'
      : writer.pick(['body', 'body', 'body', writer.options.ignoresBodies ? 'body' : 'big']);
  const size = { body: 4, big: 70_000, huge: 1 << 20 }[text];
  if (writer.oneIn(2)) return [`Content-Length: ${size}\r\n\r\n`, text];
  return ['Transfer-Encoding: chunked\r\n\r\n', `${size.toString(16)}\r\n`, text, '\r\n0\r\n\r\n'];
}

const UPGRADE = 'Connection: upgrade\r\nUpgrade: a\r\n';

function pipelining(writer) {
  writer.choose({ clientHalfOpen: 3, ignoresBodies: 4, takesUpgrades: 2 });
  writer.turn([['dialer', 'connect']]);
  writer.enter('client', 'client', 1, RAW);
  const pieces = [];
  for (let number = 1, last = 1 + writer.below(3); number <= last; number++) {
    const unusual = number === last ? writer.weighted({ no: 6, close: 1, old: 1, upgrade: 2 }) : 'no';
    const fields = { close: 'Connection: close\r\n', upgrade: UPGRADE }[unusual] ?? '';
    const [rest, ...body] = /old|upgrade/.test(unusual) || writer.oneIn(2) ? ['\r\n'] : framedBody(writer, 'client');
    const method = body.length > 0 ? 'POST' : writer.pick(['GET', 'GET', 'GET', 'HEAD']);
    const text = `${method} /${number} HTTP/1.${unusual === 'old' ? 0 : 1}\r\nHost: a\r\n${fields}${rest}`;
    const replies = () => {
      if (unusual !== 'upgrade') return handler(writer, number, { ...UNDER_MESSAGE, write: 3 });
      const name = writer.options.takesUpgrades ? 'server' : `req${number}.socket`;
      writer.enter('server', name, 6, SOCKET);
      const steps = [
        [name, 'write', `HTTP/1.1 101 Go\r\n${UPGRADE}\r\n`, ''],
        [name, 'read'],
      ];
      return { on: [writer.options.takesUpgrades ? name : `req${number}`, 'arrives'], steps };
    };
    pieces.push({ text, replies }, ...body.map((text) => ({ text })));
    if (unusual === 'upgrade') pieces.push({ text: 'upgraded' });
  }
  writer.script('client', pieces);
  if (writer.oneIn(10))
    writer.turns.splice(1 + writer.below(writer.turns.length), 0, { steps: [['listener', 'close']] });
  writer.freeTurns(2);
}

function scriptedServer(writer) {
  chooseAgent(writer);
  writer.choose({ serverHalfOpen: 3 });
  writer.enter('server', 'server', 1, RAW);
  for (let number = 1, last = 1 + writer.below(2); number <= last; number++) {
    const kind = writer.weighted({ framed: 8, closing: 1, unframed: 2, empty: 1, continued: 1, upgrade: 1 });
    writer.turn(request(writer, number, kind === 'upgrade' ? { connection: 'upgrade', upgrade: 'a' } : {}));
    awaitResponse(writer, number);
    const [rest, ...body] = framedBody(writer, 'server');
    const texts = {
      framed: [`HTTP/1.1 200 OK\r\n${rest}`, ...body],
      closing: [`HTTP/1.1 200 OK\r\nConnection: close\r\n${rest}`, ...body],
      unframed: ['HTTP/1.1 200 OK\r\n\r\n', 'body'],
      empty: ['HTTP/1.1 204 No Content\r\n\r\n'],
      continued: ['HTTP/1.1 100 Continue\r\n\r\n', `HTTP/1.1 200 OK\r\n${rest}`, ...body],
      upgrade: [`HTTP/1.1 101 Go\r\n${UPGRADE}\r\n`, 'upgraded'],
    }[kind];
    const replies = () => writer.replies('client');
    writer.script(
      'server',
      texts.map((text, index) => (index === 0 ? { text, replies } : { text })),
    );
    maybeAbort(writer, number);
    writer.freeTurns(1);
    // The next answer must find a request on the same connection, or a connection that has closed.
    if (/^(unframed|upgrade)$/.test(kind) || number === last) break;
    writer.turn([
      [`request${number}`, 'end', null, ''],
      [`request${number}.socket`, 'resume'],
      [`response${number}`, 'resume'],
    ]);
  }
}

function streams(writer) {
  writer.choose({ compatible: 3, ignoresBodies: 5, hasSignals: 6, isRacy: 8 });
  writer.multiplexes = true;
  writer.turn([['dialer', 'connect']]);
  const last = 1 + writer.below(2);
  for (const side of ['client', 'server']) {
    // When a session with several streams fails, their resets race with its GOAWAY.
    if (writer.oneIn(3))
      writer.enter(side, side, 2, last > 1 && !writer.options.isRacy ? { ...SESSION, fail: 0 } : SESSION);
    if (writer.oneIn(5)) writer.enter(side, `${side}Tcp`, 2, CARRIER);
  }
  for (let number = 1; number <= last; number++) {
    const role = writer.enter('client', `request${number}`, 6, STREAM, ['response', ...BODY_EVENTS]);
    const method = writer.pick(['GET', 'POST', 'POST']);
    // A GET is ended already. Saying so keeps later steps from writing to it.
    const body = method === 'POST' ? writer.message('client', role) : [[role.name, 'end', null, '']];
    const steps = [['dialer', 'request', number, method], ...body];
    if (writer.options.compatible) writer.turn(steps, handler(writer, number));
    else {
      const stream = writer.enter('server', `stream${number}`, 6, STREAM, BODY_EVENTS);
      const answer = [[stream.name, 'respond'], ...writer.message('server', stream)];
      writer.turn(steps, { on: [stream.name, 'arrives'], steps: answer });
    }
    maybeAbort(writer, number);
    writer.freeTurns(2);
  }
  // HTTP/2 lets a reset or a GOAWAY overtake the frames that wait, so what arrives is determinate only if none do.
  if (!writer.options.isRacy) writer.turns = withCutsApart(writer.turns);
}

/** Moves each step that cuts something off into a turn of its own. A write after the end is one too, and is left out. */
function withCutsApart(turns) {
  const isCut = ([, action]) => /^(close|destroy|fail|resetAndDestroy)$/.test(action);
  const ended = new Set();
  const uncorks = [];
  const stays = (step) => {
    const [name, action] = step;
    if (isCut(step) || (ended.has(name) && /^(write|end)$/.test(action))) return false;
    if (action === 'end') ended.add(name);
    if (action === 'cork') uncorks.push([name, 'uncork']);
    return true;
  };
  return turns.flatMap((turn) => [
    {
      steps: turn.steps.filter(stays),
      replies: turn.replies.map(({ on, steps }) => ({ on, steps: steps.filter(stays) })),
    },
    ...stepsOf({ turns: [turn] })
      .filter(isCut)
      .flatMap((step) => [uncorks.splice(0), [step]])
      .flatMap((steps) => (steps.length > 0 ? { steps, replies: [] } : [])),
  ]);
}

const PLOTS = {
  tcp: { weight: 6, oneSecureIn: 3, write: sockets },
  http: { weight: 4, oneSecureIn: 10, write: exchanges },
  'http server': { weight: 4, oneSecureIn: 12, write: pipelining },
  'http client': { weight: 2, oneSecureIn: 12, write: scriptedServer },
  http2: { weight: 4, write: streams },
};

/** Returns { scene, options, turns, copies }. */
function makeProgram(seed) {
  const writer = new Writer(seed);
  const scene = writer.weighted(Object.fromEntries(Object.entries(PLOTS).map(([name, { weight }]) => [name, weight])));
  const { oneSecureIn, write } = PLOTS[scene];
  if (oneSecureIn) writer.choose({ secure: oneSecureIn });
  write(writer);
  const isDear = writer.options.secure || writer.floods !== 'neither';
  return { scene, options: writer.options, turns: writer.turns, copies: writer.oneIn(isDear ? 32 : 8) ? 16 : 1 };
}

module.exports = { makeProgram };
