// V8's promise hooks, shared by any number of listeners. This is the `promiseHooks` of node:v8.

import { setPromiseHooks } from '../../native/promise-hooks';
import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkObject } from '../errors/validate';
import { nextTick } from '../loop/ticks';
import { isAsyncFunction } from '../util/types';
import { isStackOverflow } from './errors';

type Listener = (promise: Promise<unknown>, parent?: Promise<unknown>) => void;
const EVENTS = ['init', 'before', 'after', 'settled'] as const;
type Listeners = Partial<Record<(typeof EVENTS)[number], Listener>>;

let registered: Listeners[] = [];

function dispatcher(event: keyof Listeners): Listener | undefined {
  const listeners = registered.flatMap((each) => each[event] ?? []);
  if (listeners.length === 0) return undefined;
  return (...args) => {
    for (const listener of listeners) {
      try {
        listener(...args);
      } catch (error) {
        if (isStackOverflow(error)) return;
        nextTick(() => {
          throw error;
        });
      }
    }
  };
}

function register(all: Listeners[]): void {
  registered = all;
  setPromiseHooks(dispatcher('init'), dispatcher('before'), dispatcher('after'), dispatcher('settled'));
}

function listen(listeners: Listeners): () => void {
  for (const [event, listener] of Object.entries(listeners)) {
    // An async listener would make a promise, and so call itself without end.
    if (typeof listener !== 'function' || isAsyncFunction(listener))
      throw ERR_INVALID_ARG_TYPE(`${event}Hook`, 'function', listener);
  }
  register([...registered, listeners]);
  return () => register(registered.filter((each) => each !== listeners));
}

export const promiseHooks = {
  onInit: (init: Listener) => listen({ init }),
  onBefore: (before: Listener) => listen({ before }),
  onAfter: (after: Listener) => listen({ after }),
  onSettled: (settled: Listener) => listen({ settled }),
  createHook(callbacks: Listeners = {}): () => void {
    checkObject(callbacks, 'callbacks');
    return listen(Object.fromEntries(EVENTS.filter((name) => callbacks[name]).map((name) => [name, callbacks[name]])));
  },
};
