// The stand-ins for Date and the timer functions, on a Clock.

import { AbortError } from '../../../core/errors/common';
import { type AnyFunction, checkAbortSignal } from '../../../core/errors/validate';
import { addAbortListener } from '../../../core/events/abort-listener';
import { timers } from '../../../core/loop/public';
import { promises } from '../../../core/loop/public-promises';
import { type Clock, FakeTimer } from './clock';

type Replacement = [owner: object, key: string, fake: unknown];
type Options = { signal?: AbortSignal } | undefined;

function fakeDate(clock: Clock): DateConstructor {
  const members = { isMock: true, now: () => clock.now, toString: () => 'function Date() { [native code] }' };
  return new Proxy(Date, {
    apply: (Real) => new Real(clock.now).toString(),
    construct: (Real, args, newTarget) => Reflect.construct(Real, args.length > 0 ? args : [clock.now], newTarget),
    get: (Real, key) => Reflect.get(Object.hasOwn(members, key) ? members : Real, key),
  });
}

function throwIfAborted(signal: AbortSignal | undefined): void {
  checkAbortSignal(signal, 'options.signal');
  if (signal?.aborted) throw new AbortError(undefined, { cause: signal.reason });
}

function wait(start: (done: () => void) => FakeTimer, value: unknown, options: Options): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    throwIfAborted(signal);
    const timer = start(() => {
      listener?.[Symbol.dispose]();
      resolve(value);
    });
    const abort = () => {
      timer.close();
      reject(new AbortError(undefined, { cause: signal?.reason }));
    };
    const listener = signal && addAbortListener(signal, abort);
  });
}

async function* repeat(clock: Clock, delay: unknown, value: unknown, options: Options): AsyncGenerator<unknown> {
  const signal = options?.signal;
  throwIfAborted(signal);
  let owed = 0;
  let wake = () => {};
  const fire = () => {
    owed++;
    wake();
  };
  const timer = clock.after(delay, fire, [], true);
  const listener = signal && addAbortListener(signal, () => timer.close() && wake());
  try {
    for (;;) {
      if (owed === 0 && !signal?.aborted) await new Promise<void>((resolve) => (wake = resolve));
      if (owed === 0) throwIfAborted(signal);
      owed--;
      yield value;
    }
  } finally {
    timer.close();
    listener?.[Symbol.dispose]();
  }
}

function timerFakes(clock: Clock, name: 'Timeout' | 'Interval' | 'Immediate', set: object, promised: object) {
  const realClear = timers[`clear${name}`] as AnyFunction;
  // A timer that began before the mock is still a real one.
  const clear = (timer: unknown) => {
    const fake = timer instanceof FakeTimer ? timer : clock.pending.get(timer as number);
    if (fake) fake.close();
    else realClear(timer);
  };
  Object.defineProperty(set, Symbol.for('nodejs.util.promisify.custom'), { value: promised });
  const callbacks = [globalThis, timers].flatMap((owner): Replacement[] => [
    [owner, `set${name}`, set],
    [owner, `clear${name}`, clear],
  ]);
  return [...callbacks, [promises, `set${name}`, promised] as Replacement];
}

export const FAKES: Record<string, (clock: Clock) => Replacement[]> = {
  setTimeout: (clock) =>
    timerFakes(
      clock,
      'Timeout',
      (callback: AnyFunction, delay: unknown, ...args: unknown[]) => clock.after(delay, callback, args),
      (delay: unknown, value: unknown, options: Options) => wait((done) => clock.after(delay, done), value, options),
    ),
  setInterval: (clock) =>
    timerFakes(
      clock,
      'Interval',
      (callback: AnyFunction, delay: unknown, ...args: unknown[]) => clock.after(delay, callback, args, true),
      (delay: unknown, value: unknown, options: Options) => repeat(clock, delay, value, options),
    ),
  setImmediate: (clock) =>
    timerFakes(
      clock,
      'Immediate',
      (callback: AnyFunction, ...args: unknown[]) => clock.immediately(callback, args),
      (value: unknown, options: Options) => wait((done) => clock.immediately(done), value, options),
    ),
  'scheduler.wait': (clock) => [
    [
      promises.scheduler,
      'wait',
      (delay: unknown, options: Options) => wait((done) => clock.after(delay, done), undefined, options),
    ],
  ],
  Date: (clock) => [[globalThis, 'Date', fakeDate(clock)]],
};
