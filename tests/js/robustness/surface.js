// Finds every function, method, getter, setter and constructor that a script can reach from a module or a global.

const { builtinModules } = require('node:module');
const vm = require('node:vm');

const isObject = (value) => Object(value) === value;
const nameOf = (key) => (typeof key === 'symbol' ? `[${key.description}]` : key);

/** Yields { name, owner, key, kind, member } for the object's own functions and accessors. */
function* membersOf(prefix, owner) {
  for (const key of Reflect.ownKeys(owner)) {
    if (key === 'constructor') continue;
    const descriptor = Object.getOwnPropertyDescriptor(owner, key);
    for (const kind of ['value', 'get', 'set']) {
      const member = descriptor[kind];
      if (typeof member === 'function') yield { name: prefix + nameOf(key), owner, key, kind, member };
    }
  }
}

function read(object, key) {
  try {
    return object[key];
  } catch {
    return undefined;
  }
}

// These hold the program's state, and are not API.
const NOT_ENTERED = /^(_events|_cache|_extensions|mainModule|std(in|out|err)|_std(out|err)|global|globalThis)$/;

/** A prototype has a `Class`, and a `holder` too if that is the only object of its class. */
function* walk(name, object, seen, Class, holder = Class ? undefined : object) {
  if (!isObject(object) || Array.isArray(object) || seen.has(object)) return;
  seen.add(object);
  const keys = Class ? [] : Object.getOwnPropertyNames(object).filter((key) => !NOT_ENTERED.test(key));
  // Read first, so that what loads on first use is there.
  const values = keys.map((key) => [key, read(object, key)]);
  const own = [...membersOf(name + (Class ? '#' : '.'), object)];
  for (const found of own) if (!seen.has(found.member)) yield { ...found, Class, holder };
  for (const [key, value] of values) {
    if (key === 'prototype') yield* walk(name, value, seen, object);
    else if (!/^[0-9]/.test(key) && name.split('.').length < 4) yield* walk(`${name}.${key}`, value, seen);
  }
  for (const { member } of own) seen.add(member);
  const parent = Object.getPrototypeOf(object);
  if (typeof object === 'function') yield* walk(name, parent, seen);
  else yield* walk(name, parent, seen, Class ?? object.constructor, holder);
}

/** Each member is listed once, under the first module that has it. V8's own are left out. */
function findSurface() {
  const seen = new Set([globalThis]);
  const ofEngine = vm.runInNewContext('Object.getOwnPropertyNames(globalThis)').filter((key) => key !== 'console');
  for (const key of ofEngine) [...walk(key, globalThis[key], seen)];
  for (const sample of [async () => {}, function* () {}, async function* () {}]) [...walk('', sample, seen)];

  const added = Object.getOwnPropertyNames(globalThis).filter((key) => !ofEngine.includes(key));
  const modules = new Set(['events', 'stream', 'buffer', 'net', 'http', 'https', 'tls', ...builtinModules]);
  const roots = [...modules].map((name) => [name.replace(/^node:/, ''), require(name)]);
  roots.push(['globalThis', Object.fromEntries(added.map((key) => [key, globalThis[key]]))]);
  return roots.flatMap(([name, root]) => [...walk(name, root, seen)]);
}

module.exports = { findSurface, membersOf };
