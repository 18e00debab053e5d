// setImmediate(): callbacks that run once I/O has been polled.

import { unproxied } from '../classes/proxied';
import { type AnyFunction, checkFunction } from '../errors/validate';
import { Queue } from '../util/queue';
import { type AsyncContext, captureContext, enterContext } from './context';
import { execution } from './execution';
import { Slot, schedule } from './schedule';
import { runTicks } from './ticks';

let queued: Immediate[] = [];
const opening = new Queue<Immediate>();
let closing: Immediate[] = [];
let batch: (Immediate | undefined)[] = [];
let batchPosition = 0;

export class Immediate {
  _onImmediate: AnyFunction | null;
  _argv: unknown[];
  _destroyed = false;
  #referenced = false;
  readonly #context: AsyncContext = captureContext();

  constructor(callback: AnyFunction, args: unknown[]) {
    this._onImmediate = callback;
    this._argv = args;
    this.ref();
    schedule[Slot.ImmediatesPending] ||= 1;
  }

  ref(): this {
    const self = Immediate.#behind(this);
    if (!self.#referenced && !self._destroyed) {
      self.#referenced = true;
      schedule[Slot.ReferencedImmediates]++;
    }
    return this;
  }

  unref(): this {
    const self = Immediate.#behind(this);
    if (self.#referenced) {
      self.#referenced = false;
      schedule[Slot.ReferencedImmediates]--;
    }
    return this;
  }

  hasRef(): boolean {
    return Immediate.#behind(this).#referenced;
  }

  static #behind(immediate: Immediate): Immediate {
    return #referenced in immediate ? immediate : unproxied(immediate);
  }

  [Symbol.dispose](): void {
    clearImmediate(this);
  }

  static run(immediate: Immediate): void {
    const callback = immediate._onImmediate;
    retire(immediate);
    enterContext(immediate.#context);
    callback?.apply(immediate, immediate._argv);
  }
}

function observed(immediate: Immediate): Immediate {
  if (execution.observer)
    immediate._onImmediate = execution.observer.scheduled(
      'Immediate',
      immediate,
      immediate._onImmediate as AnyFunction,
      true,
    );
  return immediate;
}

export function setImmediate<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): Immediate {
  checkFunction(callback, 'callback');
  const immediate = observed(new Immediate(callback, args));
  queued.push(immediate);
  return immediate;
}

Object.defineProperty(setImmediate, Symbol.for('nodejs.util.promisify.custom'), {
  enumerable: true,
  get: () => require(import('./timer-promises')).setImmediate,
});

function retire(immediate: Immediate): void {
  immediate.unref();
  immediate._destroyed = true;
  immediate._onImmediate = null;
}

export function clearImmediate(immediate: unknown): void {
  if (!(immediate instanceof Immediate) || immediate._destroyed) return;
  retire(immediate);
  execution.observer?.finished(unproxied(immediate));
}

/** Runs `callback` at the end of this turn of the loop, after the immediates: when 'close' events come. */
export function afterImmediates<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): void {
  closing.push(observed(new Immediate(callback as AnyFunction, args)));
}

/** Runs `callback` once I/O has been polled, ahead of the scripts' immediates. So does one that it adds. */
export function beforeImmediates<Args extends unknown[]>(callback: (...args: Args) => unknown, ...args: Args): void {
  opening.push(observed(new Immediate(callback as AnyFunction, args)));
}

/** Runs `callback` once the I/O callbacks, or the immediates, that are now being run are over. */
export function afterThisPhase(callback: () => unknown): void {
  (schedule[Slot.ImmediatesPending] === 2 ? afterImmediates : beforeImmediates)(callback);
}

function runBatch(): void {
  while (batchPosition < batch.length) {
    const immediate = batch[batchPosition] as Immediate;
    batch[batchPosition++] = undefined;
    if (immediate._destroyed) continue;
    Immediate.run(immediate);
    runTicks();
  }
}

let closingStarted = false;

/** If a callback throws, the next call carries on with the same batch. */
export function runImmediates(): void {
  if (schedule[Slot.ImmediatesPending] !== 2) {
    while (opening.size > 0) {
      Immediate.run(opening.shift() as Immediate);
      runTicks();
    }
    schedule[Slot.ImmediatesPending] = 2;
    batch = queued;
    queued = [];
    batchPosition = 0;
    closingStarted = false;
  }
  runBatch();
  if (!closingStarted && closing.length > 0) {
    batch = closing;
    closing = [];
    batchPosition = 0;
    closingStarted = true;
    runBatch();
  }
  schedule[Slot.ImmediatesPending] = opening.size + queued.length + closing.length > 0 ? 1 : 0;
}
