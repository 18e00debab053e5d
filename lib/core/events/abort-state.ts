// What aborts a signal, and when. A signal from any() or timeout() points to its causes, and looks at them when
// it is asked. They point back only while someone listens, so an abandoned signal is plain garbage: a long-lived
// source does not collect followers, and no weak reference carries a request's objects through young collections.

import * as native from '../../native/loop';
import { DOMException } from '../errors/dom-exception';
import { lazy } from '../library/lazy';
import { type AsyncContext, captureContext, enterContext, withoutContext } from '../loop/context';
import { execution } from '../loop/execution';
import { nextTick, runTicks } from '../loop/ticks';
import { setTimeout, Timeout } from '../loop/timers';
import { Event, trusted } from './event';
import { type EventTarget, registryOf } from './target';

export interface AbortWatcher {
  /** Watchers are told in this order. Signals count up from 1, and gyre's own operations have 0. */
  readonly serial: number;
  onAbort(cause: Cause): void;
}

/** A watcher's place in the ring of those who wait for a cause. */
export class Watch {
  previous: Watch = this;
  next: Watch = this;

  constructor(
    readonly cause: Cause,
    readonly watcher: AbortWatcher | undefined,
  ) {}

  unlink(): void {
    this.previous.next = this.next;
    this.next.previous = this.previous;
    this.previous = this.next = this;
  }

  stop(): void {
    this.unlink();
    this.cause.review();
  }
}

let lastSerial = 0;
let lastMoment = 0;

abstract class Cause {
  #ring: Watch | undefined = undefined;

  /** When it aborted the signal with this serial, as a number that grows with time. 0 if it has not. */
  abstract momentFor(serial: number): number;
  abstract reasonToPass(): unknown;

  /** Called when watchers have come or gone. */
  review(): void {}

  watch(watcher: AbortWatcher): Watch {
    this.#ring ??= new Watch(this, undefined);
    const watch = new Watch(this, watcher);
    watch.previous = this.#ring.previous;
    watch.next = this.#ring;
    this.#ring.previous = watch.previous.next = watch;
    this.review();
    return watch;
  }

  protected get isWatched(): boolean {
    return this.#ring !== undefined && this.#ring.next !== this.#ring;
  }

  /** The watchers in order, with those that come meanwhile and whose turn has not passed. */
  protected *takeWatchers(): Generator<AbortWatcher> {
    const lastFirst: AbortWatcher[] = [];
    for (let turn = 0; ; ) {
      if (this.isWatched) {
        for (const ring = this.#ring as Watch; ring.previous !== ring; ring.previous.unlink()) {
          const watcher = ring.previous.watcher as AbortWatcher;
          if (watcher.serial >= turn) lastFirst.push(watcher);
        }
        lastFirst.sort((a, b) => b.serial - a.serial);
      }
      const watcher = lastFirst.pop();
      if (watcher === undefined) return;
      turn = watcher.serial;
      yield watcher;
    }
  }
}

/** One timer for all the timeouts of one length that start in the same millisecond. */
class Deadline extends Cause {
  private moment = 0;
  /** The signals up to this serial have timed out. */
  private reached = 0;
  readonly timer: Timeout;

  constructor(delay: number) {
    super();
    this.timer = setTimeout(Deadline.pass, delay, this).unref();
  }

  private static pass(deadline: Deadline, watchers = deadline.takeWatchers()): void {
    deadline.moment ||= ++lastMoment;
    try {
      for (let turn = watchers.next(); !turn.done; turn = watchers.next()) {
        deadline.reached = turn.value.serial;
        turn.value.onAbort(deadline);
        // As if each had a timer of its own.
        runTicks();
      }
      deadline.reached = Number.POSITIVE_INFINITY;
    } finally {
      // One listener's uncaught exception does not save the other signals.
      if (deadline.reached !== Number.POSITIVE_INFINITY) nextTick(Deadline.pass, deadline, watchers);
    }
  }

  momentFor(serial: number): number {
    return serial <= this.reached ? this.moment : 0;
  }

  reasonToPass(): unknown {
    return new DOMException('The operation was aborted due to timeout', 'TimeoutError');
  }
}

// A list of one deadline is shared by its signals and held by nothing else for long, so once it has been
// collected nobody can tell whether the timer runs.
const latestDeadlines = new Map<number, [Deadline]>();
const unusedTimers = lazy(() => new FinalizationRegistry<Timeout>((timer) => timer.close()));
let latestStart = 0;

function deadlineIn(delay: number): [Deadline] {
  const start = native.now();
  if (start !== latestStart) latestDeadlines.clear();
  latestStart = start;
  let causes = latestDeadlines.get(delay) as [Deadline];
  // createHook() follows a context through the timer, so it needs one for each signal.
  if (causes !== undefined && !execution.observer && Timeout.isLastOfItsLength(causes[0].timer)) return causes;
  withoutContext(() => {
    causes = [new Deadline(delay)];
  });
  latestDeadlines.set(delay, causes);
  unusedTimers().register(causes, causes[0].timer);
  return causes;
}

export class AbortState extends Cause implements AbortWatcher {
  /** False for a Proxy of one, through which its private fields cannot be reached. */
  static isGenuine(state: object): boolean {
    return #moment in state;
  }

  // The rest is hidden from deep comparisons, so that two signals in the same state are equal.
  reason: unknown = undefined;
  readonly #serial = ++lastSerial;
  readonly #signal: EventTarget;
  #moment = 0;
  /** A deadline, or signals of which none is from any(). After the abort, only the one that came first. */
  #causes: readonly Cause[] | undefined = undefined;
  #watches: Watch[] | undefined = undefined;
  /** For a timeout, the context that its listeners run in. */
  #context: AsyncContext = undefined;

  constructor(signal: EventTarget) {
    super();
    this.#signal = signal;
  }

  get serial(): number {
    return this.#serial;
  }

  get aborted(): boolean {
    if (this.#moment === 0 && this.#causes !== undefined) this.lookAt(this.#causes);
    return this.#moment !== 0;
  }

  momentFor(): number {
    return this.aborted ? this.#moment : 0;
  }

  reasonToPass(): unknown {
    return this.reason;
  }

  abort(reason: unknown): void {
    this.#moment = ++lastMoment;
    this.reason = reason;
    this.announce();
  }

  timeOutIn(delay: number): void {
    this.#causes = deadlineIn(delay);
    this.#context = captureContext();
  }

  follow(states: AbortState[]): void {
    const sources: Cause[] = [];
    for (const state of states) {
      if (state.aborted) {
        this.abort(state.reason);
        return;
      }
      if (state.#causes === undefined || state.#causes[0] instanceof Deadline) sources.push(state);
      else for (const source of state.#causes) sources.push(source);
    }
    this.#causes = sources.length > states.length ? [...new Set(sources)] : sources;
  }

  override review(): void {
    if (this.#causes === undefined) return;
    const hasAudience = this.isWatched || registryOf(this.#signal).count('abort') > 0;
    if (!hasAudience) {
      this.stopWatching();
    } else if (this.#watches === undefined) {
      if (this.#moment === 0) this.lookAt(this.#causes);
      this.#watches = this.#causes.map((cause) => cause.watch(this));
    }
  }

  onAbort(cause: Cause): void {
    if (!this.aborted || this.#causes?.[0] !== cause) return;
    if (cause instanceof Deadline) enterContext(this.#context);
    this.#causes = this.#context = undefined;
    this.stopWatching();
    this.announce();
  }

  private lookAt(causes: readonly Cause[]): void {
    let first: Cause | undefined;
    for (const cause of causes) {
      const moment = cause.momentFor(this.serial);
      if (moment === 0 || (first !== undefined && moment > this.#moment)) continue;
      // Timeouts that share a deadline pass in the order in which they were made.
      if (moment === this.#moment && (cause as AbortState).serial > (first as AbortState).serial) continue;
      first = cause;
      this.#moment = moment;
    }
    if (first === undefined) return;
    this.reason = first.reasonToPass();
    if (causes.length > 1) this.#causes = [first];
  }

  private stopWatching(): void {
    const watches = this.#watches;
    this.#watches = undefined;
    if (watches !== undefined) for (const watch of watches) watch.stop();
  }

  private announce(): void {
    if (registryOf(this.#signal).count('abort') > 0) this.#signal.dispatchEvent(trusted(new Event('abort')));
    if (this.isWatched) for (const watcher of this.takeWatchers()) watcher.onAbort(this);
  }
}
