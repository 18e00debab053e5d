// The Web Locks API. The locks belong to the process, so all of its threads share them.

import { exposeInterface } from '../../core/classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { DOMException } from '../../core/errors/dom-exception';
import { type AnyFunction, checkAbortSignal, checkFunction, checkObject } from '../../core/errors/validate';
import { addAbortListener } from '../../core/events/abort-listener';
import { thread } from '../../core/process/thread';
import * as native from '../../native/lock';
import { LockEvent, Manner } from '../../native/lock';
import { close } from '../../native/resource';

const kInternal = Symbol('internal');

interface Options {
  mode?: unknown;
  ifAvailable?: unknown;
  steal?: unknown;
  signal?: unknown;
}

class Lock {
  readonly #name: string;
  readonly #mode: string;

  constructor(key: symbol, name: string, mode: string) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
    this.#name = name;
    this.#mode = mode;
  }

  get name(): string {
    return this.#name;
  }

  get mode(): string {
    return this.#mode;
  }
}
exposeInterface(Lock, 'Lock');

function checkCombination(name: string, mode: string, { ifAvailable, steal, signal }: Options): void {
  const unsupported = (message: string) => new DOMException(message, 'NotSupportedError');
  if (mode !== 'shared' && mode !== 'exclusive') throw ERR_INVALID_ARG_VALUE('options.mode', mode);
  if (name.startsWith('-')) throw unsupported('Lock name may not start with hyphen');
  if (ifAvailable && steal) throw unsupported('ifAvailable and steal are mutually exclusive');
  if (steal && mode === 'shared') throw unsupported('mode: "shared" and steal are mutually exclusive');
  if (signal && (steal || ifAvailable)) throw unsupported('signal cannot be used with steal or ifAvailable');
}

const clientId = () => `node-${process.pid}-${thread.id}`;
const stolen = () => new DOMException('The operation was aborted', 'AbortError');

function runHolding(lock: Lock, manner: Manner, signal: AbortSignal | undefined, task: AnyFunction): Promise<unknown> {
  const { promise, resolve, reject } = Promise.withResolvers();
  const id = native.request(lock.name, clientId(), lock.mode === 'shared', manner, (event) => {
    aborting?.[Symbol.dispose]();
    if (event === LockEvent.Stolen) reject(stolen());
    else
      Promise.try(task, event === LockEvent.Granted ? lock : null)
        .finally(() => {
          // News of a theft may still be on its way.
          if (native.wasStolen(id)) reject(stolen());
          close(id);
        })
        .then(resolve, reject);
  });
  const aborting =
    signal &&
    addAbortListener(signal, () => {
      close(id);
      reject(signal.reason);
    });
  return promise;
}

class LockManager {
  constructor(key: symbol) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  async request(name: unknown, second: unknown, third: unknown = undefined): Promise<unknown> {
    const [options, callback] = third === undefined ? [{}, second] : [second ?? {}, third];
    checkFunction(callback, 'callback');
    checkObject(options, 'options');
    const { mode = 'exclusive', ifAvailable, steal, signal } = options as Options;
    checkAbortSignal(signal, 'options.signal');
    const lock = new Lock(kInternal, `${name}`, `${mode}`);
    checkCombination(lock.name, lock.mode, { ifAvailable, steal, signal });
    signal?.throwIfAborted();
    return runHolding(lock, steal ? Manner.Steal : ifAvailable ? Manner.IfAvailable : Manner.Wait, signal, callback);
  }

  /** As in Node, it lists only this thread's requests. */
  async query(): Promise<{ held: object[]; pending: object[] }> {
    const state = { held: [] as object[], pending: [] as object[] };
    for (const [name, shared, held, client] of native.describeAll()) {
      if (client === clientId())
        state[held ? 'held' : 'pending'].push({ name, mode: shared ? 'shared' : 'exclusive', clientId: client });
    }
    return state;
  }
}
exposeInterface(LockManager, 'LockManager');

export const locks = new LockManager(kInternal);
