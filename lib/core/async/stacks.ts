// --async-stacks. Scheduling a callback adds the calls that did so to the async context, which travels
// with the callback anyway, and an error's stack ends with the history that it was made in.

import * as child from '../../native/child';
import * as cryptoAsymmetric from '../../native/crypto-asymmetric';
import * as cryptoCipher from '../../native/crypto-cipher';
import * as cryptoDerive from '../../native/crypto-derive';
import * as cryptoDigest from '../../native/crypto-digest';
import * as cryptoKeys from '../../native/crypto-keys';
import * as datagram from '../../native/datagram';
import * as dns from '../../native/dns';
import * as fsPooled from '../../native/fs-pooled';
import * as fsWatch from '../../native/fs-watch';
import * as http from '../../native/http';
import * as http2 from '../../native/http2';
import { callSites } from '../../native/introspect';
import * as loop from '../../native/loop';
import * as port from '../../native/port';
import * as socket from '../../native/socket';
import * as stream from '../../native/stream';
import * as tls from '../../native/tls';
import * as worker from '../../native/worker';
import * as zlib from '../../native/zlib';
import { ERR_INVALID_ARG_VALUE } from '../errors/common';
import { isLibraryFile, stackExtras } from '../errors/stack';
import type { AnyFunction } from '../errors/validate';
import { type AsyncContext, currentContext, enterContext, setContextCapture } from '../loop/context';
import { isPromise } from '../util/types';
import { wrapBinding } from './bindings';
import { contextWith, storeOf } from './local-storage';

// Plain data: V8's call sites would keep their receivers alive, and through those all earlier history.
type Call = ReturnType<typeof callSites>[number];
/** The calls that scheduled one callback. */
type Hop = Call[];
/** The newest hop first. */
type History = readonly Hop[];

const DEFAULT_HOPS = 10;
const MOST_HOPS = 100;
const FRAMES_SEARCHED = 40;
const CALLS_IN_HOP = 10;
const BINDINGS_WITH_CALLBACKS = [
  fsPooled,
  fsWatch,
  socket,
  stream,
  datagram,
  dns,
  tls,
  http,
  http2,
  child,
  zlib,
  cryptoAsymmetric,
  cryptoCipher,
  cryptoDerive,
  cryptoDigest,
  cryptoKeys,
  port,
  worker,
];
const ERROR_CLASSES = [Error, AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

const storage = {};
const histories = new WeakMap<object, History>();
let mostHops = DEFAULT_HOPS;

const currentHistory = () => (storeOf(storage) as History | undefined) ?? [];
const isScript = ([, , file]: Call) => !isLibraryFile(file);

/** The script's calls, after the function of the library that it called. Empty if the library acts alone. */
function currentHop(): Hop {
  const calls = callSites(FRAMES_SEARCHED);
  const first = calls.findIndex(isScript);
  return first < 0 ? [] : [calls[first - 1], ...calls.filter(isScript)].slice(0, CALLS_IN_HOP);
}

function isSameHop(a: Hop, b: Hop): boolean {
  return a.length === b.length && a.every((call, i) => call.every((part, j) => part === b[i][j]));
}

function extendedHistory(): History {
  const history = currentHistory();
  const hop = currentHop();
  if (hop.length === 0) return history;
  // The rounds of a loop would otherwise push out the calls that started it.
  const repeated = history.findIndex((earlier) => isSameHop(earlier, hop));
  return repeated < 0 ? [hop, ...history.slice(0, mostHops - 1)] : history.slice(repeated);
}

function captureWithHistory(): AsyncContext {
  return contextWith(storage, extendedHistory());
}

function note(error: unknown, history = currentHistory()): void {
  if (Object(error) === error) histories.getOrInsert(error as object, history);
}

function describe([name, , file, line, column]: Call): string {
  const place = stackExtras.originalPlace?.(file, line, column) ?? `${file || '<anonymous>'}:${line}:${column}`;
  return `\n    at ${name ? `${name} (${place})` : place}`;
}

/** The engine makes some errors unseen, such as that of `null.x`. Those get the history of their first reader. */
function describeHistory(error: object): string {
  const history = histories.get(error) ?? currentHistory();
  return history.map((hop) => `\n    --- scheduled by ---${hop.map(describe).join('')}`).join('');
}

function notingErrors(callback: AnyFunction): AnyFunction {
  return (...results) => {
    for (const result of results) if (Error.isError(result)) note(result);
    return callback(...results);
  };
}

function withHistory(call: AnyFunction): AnyFunction {
  return (...args) => {
    if (!args.some((each) => typeof each === 'function')) {
      const result = call(...args);
      if (!isPromise(result)) return result;
      const history = extendedHistory();
      return (result as Promise<unknown>).catch((error) => {
        note(error, history);
        throw error;
      });
    }
    const outer = currentContext();
    enterContext(captureWithHistory());
    try {
      return call(...args.map((each) => (typeof each === 'function' ? notingErrors(each as AnyFunction) : each)));
    } finally {
      enterContext(outer);
    }
  };
}

// V8 formats a stack when it is first read, which may be in another callback, and has no hook for the making.
function watchNewErrors(): void {
  const capture = Error.captureStackTrace;
  Error.captureStackTrace = function captureStackTrace(target, below) {
    capture(target, typeof below === 'function' ? below : captureStackTrace);
    note(target);
  };
  for (const Class of ERROR_CLASSES as ErrorConstructor[]) {
    const watched: object = new Proxy(Class, { apply, construct });
    function construct(_: unknown, args: unknown[], newTarget: object): Error {
      const error = Reflect.construct(Class, args, newTarget as typeof Class);
      // For a subclass, V8 has left out every frame down to its constructor.
      if (newTarget === watched) capture(error, construct);
      note(error);
      return error;
    }
    function apply(_: unknown, _this: unknown, args: unknown[]): Error {
      const error = Reflect.construct(Class, args, apply);
      note(error);
      return error;
    }
    apply.prototype = Class.prototype;
    if (Class.name !== 'Error') Object.setPrototypeOf(Class, Error);
    Reflect.set(Class.prototype, 'constructor', watched);
    Reflect.set(globalThis, Class.name, watched);
  }
}

/** `depth` is the flag's value. */
export function enableAsyncStacks(depth: string): void {
  mostHops = depth === 'true' ? DEFAULT_HOPS : Number(depth);
  if (!Number.isInteger(mostHops) || mostHops < 1 || mostHops > MOST_HOPS)
    throw ERR_INVALID_ARG_VALUE('--async-stacks', depth, `must be a number from 1 to ${MOST_HOPS}`);
  setContextCapture(captureWithHistory);
  for (const binding of BINDINGS_WITH_CALLBACKS) wrapBinding(binding, withHistory);
  wrapBinding(loop, (call, name) => (name === 'enqueueMicrotask' ? withHistory(call) : call));
  watchNewErrors();
  Object.assign(stackExtras, { created: note, history: describeHistory });
}
