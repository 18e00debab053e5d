// util.debounce() and util.throttle(). Both turn a function into one whose calls wait, and return promises.

import { AbortError } from '../errors/common';
import { defineError } from '../errors/define';
import {
  type AnyFunction,
  checkAbortSignal,
  checkBoolean,
  checkFunction,
  checkInt32,
  checkInteger,
  checkObject,
  checkOneOf,
} from '../errors/validate';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers';
import { abortErrorOf, addAbortListener } from './abort-listener';

const ERR_THROTTLED = defineError('ERR_THROTTLED', Error, 'The call was dropped by the throttled function');

type Call = PromiseWithResolvers<unknown> & { args: unknown[] };
type Options = Record<string, unknown>;

const ignore = () => {};
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;

/** The calls that wait, the timer that they wait for, and the function that makes them. */
class Pacer {
  readonly waiting: Call[] = [];
  readonly paced: AnyFunction;
  timer: Timeout | undefined;
  #isReferenced = true;
  readonly #work: AnyFunction;

  constructor(work: AnyFunction, signal: unknown, onCall: (call: Call) => void, onCancel = ignore) {
    checkAbortSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortErrorOf(signal);
    this.#work = work;
    const paced = (...args: unknown[]) => {
      const call = { ...Promise.withResolvers(), args };
      if (signal?.aborted) call.reject(abortErrorOf(signal));
      else onCall(call);
      return call.promise;
    };
    const cancel = (cause?: unknown) => {
      this.stopTimer();
      onCancel();
      for (const call of this.waiting.splice(0)) call.reject(new AbortError(undefined, { cause }));
    };
    const setReferenced = (on: boolean) => {
      this.#isReferenced = on;
      this.timer?.[on ? 'ref' : 'unref']();
      return paced;
    };
    if (signal) addAbortListener(signal, () => cancel(signal.reason));
    Object.assign(paced, { cancel, ref: () => setReferenced(true), unref: () => setReferenced(false) });
    this.paced = Object.defineProperties(paced, {
      name: { value: work.name },
      length: { value: work.length },
      pending: { enumerable: true, get: () => this.waiting.at(-1)?.promise ?? null },
      pendingCount: { enumerable: true, get: () => this.waiting.length },
    });
  }

  async run({ args }: Call): Promise<unknown> {
    return Reflect.apply(this.#work, this.paced, args);
  }

  startTimer(task: () => void, delay: number): void {
    this.stopTimer();
    this.timer = setTimeout(task, delay);
    if (!this.#isReferenced) this.timer.unref();
  }

  stopTimer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}

export function debounce(work: unknown, wait: unknown, options: unknown = {}): AnyFunction {
  checkFunction(work, 'fn');
  checkInt32(wait, 'wait', 0);
  checkObject(options, 'options');
  const { leading = false, rejectOnCancel = false, signal } = options as Options;
  checkBoolean(leading, 'options.leading');
  checkBoolean(rejectOnCancel, 'options.rejectOnCancel');

  function flush(): void {
    pacer.stopTimer();
    const calls = pacer.waiting.splice(0);
    if (calls.length === 0) return;
    const result = pacer.run(calls[calls.length - 1]);
    for (const call of calls) call.resolve(result);
  }

  const pacer: Pacer = new Pacer(work, signal, (call) => {
    const leads = leading && !pacer.timer;
    pacer.startTimer(flush, wait);
    if (rejectOnCancel) pacer.waiting.pop()?.reject(new AbortError('The debounced call was superseded'));
    if (leads) call.resolve(pacer.run(call));
    else pacer.waiting.push(call);
  });
  return Object.assign(pacer.paced, { flush });
}

export function throttle(work: unknown, limit: unknown, interval: unknown, options: unknown = {}): AnyFunction {
  checkFunction(work, 'fn');
  checkInteger(limit, 'limit', 1);
  checkInt32(interval, 'interval', 0);
  checkObject(options, 'options');
  const { concurrency = Infinity, maxPending = Infinity, overflow = 'queue', strict = false } = options as Options;
  if (concurrency !== Infinity) checkInteger(concurrency, 'options.concurrency', 1);
  if (maxPending !== Infinity) checkInteger(maxPending, 'options.maxPending', 0);
  checkOneOf(overflow, 'options.overflow', ['queue', 'drop']);
  checkBoolean(strict, 'options.strict');

  /** When each call that counts against the limit began. */
  const starts: number[] = [];
  let active = 0;

  /** A strict window slides, and any other ends all at once. */
  const delayToNextStart = () => {
    const now = nowMs();
    while (starts.length > 0 && now - starts[0] >= interval) starts.splice(0, strict ? 1 : Infinity);
    return starts.length < limit ? 0 : starts[0] + interval - now;
  };
  const isFree = () => active < (concurrency as number);
  const hasImmediateCapacity = () => pacer.waiting.length === 0 && isFree() && delayToNextStart() === 0;

  function start(call: Call): void {
    starts.push(nowMs());
    active++;
    const finish = () => {
      active--;
      startWaiting();
    };
    call.resolve(pacer.run(call).finally(finish));
  }

  function startWaiting(): void {
    while (pacer.waiting.length > 0 && isFree()) {
      const delay = delayToNextStart();
      if (delay > 0) {
        pacer.startTimer(startWaiting, Math.ceil(delay));
        return;
      }
      start(pacer.waiting.shift() as Call);
    }
  }

  function onCall(call: Call): void {
    if (hasImmediateCapacity()) {
      start(call);
    } else if (overflow === 'drop' || pacer.waiting.length >= (maxPending as number)) {
      // A caller that asked for calls to be dropped need not look at each one.
      call.promise.catch(ignore);
      call.reject(ERR_THROTTLED());
    } else {
      pacer.waiting.push(call);
      startWaiting();
    }
  }

  const pacer: Pacer = new Pacer(work, (options as Options).signal, onCall, () => void starts.splice(0));
  Object.defineProperty(pacer.paced, 'activeCount', { enumerable: true, get: () => active });
  return Object.assign(pacer.paced, { hasImmediateCapacity });
}
