// Targets for all that surface.js finds, and for every method of the live objects in instances.js. They draw paths,
// hosts and commands, so they run only inside fence.sh.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { EventEmitter } = require('node:events');
const fs = require('node:fs');
const { Duplex, Readable, Writable } = require('node:stream');

assert.ok(process.cwd() === '/fenced' && process.ppid === 1, 'not inside the fence');

const instances = require('./instances.js');
const { file, keys, sampleFor, spoil } = require('./samples.js');
const { findSurface, membersOf } = require('./surface.js');
const { sabotage, spring } = require('./values.js');

// These are meant to end the process, to change how V8 works, or to wait for a debugger.
const LEFT_OUT =
  /^process\.(exit|reallyExit|abort|_fatalException)$|^v8\.setFlagsFromString$|^inspector.*\.(open|waitForDebugger)$/;
// These walk the heap or start a thread, whatever they are given.
const SLOW = /HeapSnapshot$|queryObjects$|measureMemory$|^Worker#|\.(Worker|register|fork|getReport|writeReport)$/;
// A large number is a request for hours of work.
const COSTLY = /pbkdf2|scrypt|argon2|Prime|generateKey|DiffieHellman$|derive/;
// A small number could be a descriptor of the loop, and closing that is the script's own fault.
const TAKES_DESCRIPTOR = /^(fs|tty)\b|listenFD$|WithFD$/;

const ignore = () => {};
const nextTurn = (
  (schedule) => () =>
    new Promise(schedule)
)(setImmediate);
const things = [keys.ec.privateKey, keys.rsa.publicKey];

async function argumentsFor(name, draw, count, round) {
  const own = COSTLY.test(name) ? draw.cheap : draw;
  const sample = round % 4 < 3 && sampleFor(name);
  const some = () => (draw.random(16) ? own() : things[draw.random(things.length)]);
  const list = sample ? await sample() : Array.from({ length: count }, some);
  if (sample && round > 0) spoil(list, own, draw.random);
  if (!sample && round % 2) list.push(ignore);
  if (/^process\.(_?kill|_debugProcess)$/.test(name)) list[0] = spawn('true').pid;
  if (TAKES_DESCRIPTOR.test(name) && typeof list[0] === 'number' && list[0] >= 0 && list[0] < 2 ** 20) {
    list[0] = fs.openSync(file(), 'r+');
  }
  return list;
}

function close(object) {
  for (const method of ['destroy', 'terminate', 'kill', 'close', 'cancel', 'stop', 'disable']) {
    try {
      if (typeof object[method] === 'function') return object[method]();
    } catch {}
  }
}

/** Once the call has returned, its buffers and its object are taken from whatever it has started. */
async function attempt({ name, member, kind }, receiver, draw, count, round) {
  const list = await argumentsFor(name, draw, count, round);
  const constructs = kind === 'value' && /\.[A-Z]\w*$/.test(name) && round % 4 < 3;
  try {
    return constructs ? Reflect.construct(member, list) : Reflect.apply(member, receiver, list);
  } finally {
    spring();
  }
}

function blankInstance(Class, prototype) {
  try {
    return new Class();
  } catch {
    return Object.create(prototype);
  }
}

function ofSurface(found) {
  const { name, owner, key, kind, Class, holder } = found;
  async function call(draw, count, round) {
    const before = Object.getOwnPropertyDescriptor(owner, key);
    const receiver = round % 5 === 4 ? draw() : (holder ?? blankInstance(Class, owner));
    const value = kind === 'set' && holder?.[key];
    try {
      const result = attempt(found, receiver, draw, count, round);
      result.then((made) => made instanceof EventEmitter && made !== holder && close(made), ignore);
      await nextTurn();
    } finally {
      if (kind === 'set' && holder) Object.defineProperty(owner, key, before)[key] = value;
      if (!holder) close(receiver);
    }
  }
  return { name: kind === 'value' ? name : `${kind} ${name}`, call, isAwaited: true, isSlow: SLOW.test(name) };
}

// What these have is covered once, on plain streams, apart from the methods that lead to a subclass.
const SHARED = new Set([Object, Function, EventEmitter, Readable, Writable, Duplex].map((Class) => Class.prototype));
const OVERRIDDEN = ['write', 'end', 'read', 'push', 'destroy'];

function* methodsOf(label, object) {
  for (let owner = object; owner; owner = Object.getPrototypeOf(owner)) {
    for (const found of membersOf(`${label}#`, owner)) {
      if (!SHARED.has(owner) || OVERRIDDEN.includes(found.key)) yield found;
    }
  }
}

async function using(make, use) {
  const kept = [];
  const keep = (object) => kept.push(object) && (object instanceof EventEmitter ? object.on('error', ignore) : object);
  try {
    return await use(keep(await make(keep)));
  } finally {
    for (const object of kept.reverse()) close(object);
  }
}

// One object takes several calls, since making it costs far more than they do.
const CALLS_AN_OBJECT = 4;

async function* ofInstance(label, make) {
  for (const found of await using(make, (object) => [...methodsOf(label, object)])) {
    const call = (draw, count, round) =>
      using(make, async (object) => {
        for (let step = 0; step < CALLS_AN_OBJECT; step++) {
          // By a getter or after the call. The last call always finds it closed.
          if (step >= CALLS_AN_OBJECT - 2 - (round % 2)) sabotage.add(() => close(object));
          const receiver = step === CALLS_AN_OBJECT - 1 && round % 2 ? draw() : object;
          attempt(found, receiver, draw, 1 + ((count + step) % 4), round + step).catch(ignore);
          await nextTurn();
        }
      });
    yield { name: `${found.name} ${found.kind}`, call, isAwaited: true, isSlow: true };
  }
}

/** `group` is "modules: PATTERN", "modules: not PATTERN", or "live: " and a key of instances.js. */
async function* targetsOf(group) {
  const [, kind, isNegated, which] = /(\w+): (not )?(.*)/.exec(group);
  if (kind === 'live') {
    for (const [label, make] of Object.entries(instances[which])) yield* ofInstance(label, make);
    return;
  }
  const isWanted = ({ name }) => new RegExp(`^(${which})\\b`).test(name) !== Boolean(isNegated) && !LEFT_OUT.test(name);
  yield* findSurface().filter(isWanted).map(ofSurface);
}

module.exports = { targetsOf };
