// setTimeout() and setInterval().

import * as native from '../../native/loop';
import { unproxied } from '../classes/proxied';
import { type AnyFunction, checkFunction } from '../errors/validate';
import { type AsyncContext, captureContext, enterContext } from './context';
import { execution } from './execution';
import { Slot, schedule } from './schedule';
import { runTicks } from './ticks';
import { dequeue, earliestDue, enqueue, TimerLink, takeDue } from './timer-queue';

export const MAX_DELAY = 2 ** 31 - 1;

// Timers that a script has turned into numbers.
const numbered = new Map<string, Timeout>();
let lastNumber = 0;
let warnedOfNegative = false;
let warnedOfNaN = false;

function checkedDelay(given: unknown): number {
  const delay = given === undefined ? 1 : (given as number) * 1;
  if (delay >= 1 && delay <= MAX_DELAY) return delay;
  const warn = (problem: string, type: string) =>
    process.emitWarning(`${delay} ${problem}.\nTimeout duration was set to 1.`, type);
  if (delay > MAX_DELAY) {
    warn('does not fit into a 32-bit signed integer', 'TimeoutOverflowWarning');
  } else if (delay < 0 && !warnedOfNegative) {
    warnedOfNegative = true;
    warn('is a negative number', 'TimeoutNegativeWarning');
  } else if (Number.isNaN(delay) && !warnedOfNaN) {
    warnedOfNaN = true;
    warn('is not a number', 'TimeoutNaNWarning');
  }
  return 1;
}

class Entry extends TimerLink {
  declare readonly timer: Timeout;
  declare context: AsyncContext;
  declare referenced: boolean;
  declare number: number;

  constructor(timer: Timeout) {
    super();
    this.timer = timer;
    this.context = undefined;
    this.referenced = true;
    this.number = 0;
  }
}

export class Timeout {
  // Only declared, so that each is stored once.
  declare _idleTimeout: number;
  declare _idleStart: number;
  declare _onTimeout: AnyFunction | null;
  declare _timerArgs: unknown[] | undefined;
  declare _repeat: number | null;
  declare _destroyed: boolean;
  readonly #entry = new Entry(this);

  constructor(callback: AnyFunction, delay: number, args: unknown[], repeats: boolean) {
    this._idleTimeout = delay;
    this._idleStart = 0;
    this._onTimeout = callback;
    this._timerArgs = args.length > 0 ? args : undefined;
    this._repeat = repeats ? delay : null;
    this._destroyed = true;
    this.refresh();
    if (execution.observer) this._onTimeout = execution.observer.scheduled('Timeout', this, callback, false);
  }

  refresh(): this {
    if (this._idleTimeout < 0) return this;
    const entry = Timeout.#entryOf(this);
    // A timer that has fired starts anew, for whoever restarts it.
    if (this._destroyed) entry.context = captureContext();
    if (this._destroyed && entry.referenced) schedule[Slot.ReferencedTimers]++;
    this._destroyed = false;
    this._idleStart = native.now();
    enqueue(entry, this._idleStart, this._idleTimeout | 0);
    if (entry.due < schedule[Slot.NextTimer]) schedule[Slot.NextTimer] = entry.due;
    return this;
  }

  ref(): this {
    return Timeout.#setReferenced(this, true);
  }

  unref(): this {
    return Timeout.#setReferenced(this, false);
  }

  hasRef(): boolean {
    return Timeout.#entryOf(this).referenced;
  }

  close(): this {
    this._onTimeout = null;
    this._idleTimeout = -1;
    const entry = Timeout.#entryOf(this);
    dequeue(entry);
    Timeout.#finish(entry);
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.toPrimitive](): number {
    const entry = Timeout.#entryOf(this);
    entry.number ||= ++lastNumber;
    if (!this._destroyed) numbered.set(`${entry.number}`, this);
    return entry.number;
  }

  static #entryOf(timer: Timeout): Entry {
    return #entry in timer ? timer.#entry : unproxied<Timeout>(timer).#entry;
  }

  static #setReferenced<Timer extends Timeout>(timer: Timer, referenced: boolean): Timer {
    const entry = Timeout.#entryOf(timer);
    if (!timer._destroyed) schedule[Slot.ReferencedTimers] += Number(referenced) - Number(entry.referenced);
    entry.referenced = referenced;
    return timer;
  }

  static #finish({ timer, referenced, number }: Entry): void {
    if (timer._destroyed) return;
    timer._destroyed = true;
    execution.observer?.finished(timer);
    if (referenced) schedule[Slot.ReferencedTimers]--;
    if (number !== 0) numbered.delete(`${number}`);
  }

  /** Whether the timer is pending, and no other with its delay has started since. */
  static isLastOfItsLength(timer: Timeout): boolean {
    return !(timer.#entry.next instanceof Entry);
  }

  static run(entry: Entry): void {
    const { timer } = entry;
    // An interval counts from the start of its callback.
    if (timer._repeat) timer.refresh();
    enterContext(entry.context);
    try {
      if (timer._timerArgs === undefined) timer._onTimeout?.();
      else if (timer._onTimeout) Reflect.apply(timer._onTimeout, timer, timer._timerArgs);
    } finally {
      if (!timer._onTimeout || timer._idleTimeout < 0) timer.close();
      else if (!entry.linked && timer._repeat) timer.refresh();
      else if (!entry.linked) Timeout.#finish(entry);
    }
  }
}

export function setTimeout<Args extends unknown[]>(
  callback: (...args: Args) => unknown,
  delay?: number,
  ...args: Args
): Timeout {
  checkFunction(callback, 'callback');
  return new Timeout(callback, checkedDelay(delay), args, false);
}

export function setInterval<Args extends unknown[]>(
  callback: (...args: Args) => unknown,
  delay?: number,
  ...args: Args
): Timeout {
  checkFunction(callback, 'callback');
  return new Timeout(callback, checkedDelay(delay), args, true);
}

Object.defineProperty(setTimeout, Symbol.for('nodejs.util.promisify.custom'), {
  enumerable: true,
  get: () => require(import('./timer-promises')).setTimeout,
});

export function clearTimeout(timer: unknown): void {
  if (timer instanceof Timeout) timer.close();
  else if (typeof timer === 'number' || typeof timer === 'string') numbered.get(`${timer}`)?.close();
}

export function clearInterval(timer: unknown): void {
  clearTimeout(timer);
}

/** If a callback throws, the next timer's time is left in the past, and the loop calls again. */
export function runTimers(time: number): void {
  for (let due = takeDue(time); due !== undefined; due = takeDue(time)) {
    Timeout.run(due as Entry);
    runTicks();
  }
  schedule[Slot.NextTimer] = earliestDue();
}
