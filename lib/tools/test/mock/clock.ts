// Time that moves only when told to, and the timers that wait on it.

import type { AnyFunction } from '../../../core/errors/validate';
import { MAX_DELAY } from '../../../core/loop/timers';

export class FakeTimer {
  #referenced = true;
  due = 0;

  constructor(
    readonly clock: Clock,
    readonly id: number,
    readonly task: () => unknown,
    /** An immediate has -1, and so goes before every timeout. */
    readonly delay: number,
    readonly repeats: boolean,
  ) {}

  hasRef(): boolean {
    return this.#referenced;
  }

  ref(): this {
    this.#referenced = true;
    return this;
  }

  unref(): this {
    this.#referenced = false;
    return this;
  }

  refresh(): this {
    this.due = this.clock.now + this.delay;
    this.clock.pending.set(this.id, this);
    return this;
  }

  close(): this {
    this.clock.pending.delete(this.id);
    return this;
  }

  [Symbol.dispose](): void {
    this.close();
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

export class Clock {
  readonly pending = new Map<number, FakeTimer>();
  #lastId = 0;

  constructor(public now: number) {}

  after(delay: unknown, callback: AnyFunction, args: unknown[] = [], repeats = false): FakeTimer {
    const asked = Number(delay ?? 0);
    const isUsable = asked >= (repeats ? 1 : 0) && asked <= MAX_DELAY;
    return this.#add(() => callback(...args), isUsable ? asked : 1, repeats);
  }

  immediately(callback: AnyFunction, args: unknown[] = []): FakeTimer {
    return this.#add(() => callback(...args), -1, false);
  }

  advance(duration: number): void {
    this.now += duration;
    for (let timer = this.#next(); timer && timer.due <= this.now; timer = this.#next()) {
      if (timer.repeats) timer.due += timer.delay;
      else timer.close();
      timer.task();
    }
  }

  #add(task: () => unknown, delay: number, repeats: boolean): FakeTimer {
    return new FakeTimer(this, ++this.#lastId, task, delay, repeats).refresh();
  }

  #next(): FakeTimer | undefined {
    let next: FakeTimer | undefined;
    for (const timer of this.pending.values()) if (!next || timer.due < next.due) next = timer;
    return next;
  }
}
