// A signal from any() or timeout() is held weakly by what will abort it, and strongly only while someone
// listens. So neither a long-lived source nor a long timeout keeps abandoned signals alive.

import { exposeInterface, type InspectOptions, kInspect } from '../classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../errors/common';
import { defineError } from '../errors/define';
import { DOMException } from '../errors/dom-exception';
import { checkUint32 } from '../errors/validate';
import { lazy } from '../library/lazy';
import { clearTimeout, setTimeout } from '../loop/timers';
import { Event, trusted } from './event';
import { showFields } from './idl';
import { kListenersChanged } from './registry';
import { defineEventHandler, EventTarget, registryOf } from './target';

const ERR_NOT_CONVERTIBLE = defineError('ERR_INVALID_ARG_TYPE', TypeError, (message: string) => message);

const kState = Symbol('kState');
const collected = lazy(() => new FinalizationRegistry<() => void>((cleanUp) => cleanUp()));
const awaitedTimeouts = new Set<SignalState>();

class SignalState {
  aborted = false;
  reason: unknown;
  isTimeout = false;
  /** For a signal from any(): the signals that it follows, none of which is from any() itself. */
  sources: Set<SignalState> | undefined;
  /** How its sources know it. */
  reference: WeakRef<SignalState> | undefined;
  followers: Set<WeakRef<SignalState>> | undefined;
  awaitedFollowers: Set<SignalState> | undefined;

  constructor(readonly signal: AbortSignal) {}

  follow(sources: Set<SignalState>): void {
    this.sources = sources;
    const reference = new WeakRef(this);
    this.reference = reference;
    const lists = Array.from(sources, (source) => {
      source.followers ??= new Set();
      return source.followers.add(reference);
    });
    collected().register(this, unlist.bind(undefined, lists, reference));
  }

  reviewRetention(): void {
    if (!this.isTimeout && this.sources === undefined) return;
    const hasAudience = registryOf(this.signal).count('abort') > 0 || Boolean(this.awaitedFollowers?.size);
    const action = hasAudience && !this.aborted ? 'add' : 'delete';
    if (this.isTimeout) awaitedTimeouts[action](this);
    for (const source of this.sources ?? []) {
      source.awaitedFollowers ??= new Set();
      source.awaitedFollowers[action](this);
      source.reviewRetention();
    }
  }

  abort(reason: unknown): void {
    if (this.aborted) return;
    const affected: SignalState[] = [this];
    for (const reference of this.followers ?? []) {
      const follower = reference.deref();
      if (follower) affected.push(follower);
    }
    // All are marked before any listener runs.
    for (const state of affected) state.settle(reason);
    for (const { signal } of affected) {
      if (registryOf(signal).count('abort') > 0) signal.dispatchEvent(trusted(new Event('abort')));
    }
  }

  settle(reason: unknown): void {
    this.aborted = true;
    this.reason = reason;
    this.reviewRetention();
    for (const source of this.sources ?? []) source.followers?.delete(this.reference as WeakRef<SignalState>);
    this.sources = this.followers = undefined;
  }
}

function unlist(lists: Set<WeakRef<SignalState>>[], reference: WeakRef<SignalState>): void {
  for (const list of lists) list.delete(reference);
}

function expire(reference: WeakRef<SignalState>): void {
  reference.deref()?.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
}

function defaultReason(): DOMException {
  return new DOMException('This operation was aborted', 'AbortError');
}

function stateOf(signal: AbortSignal): SignalState {
  const state = signal?.[kState];
  if (state === undefined) throw ERR_INVALID_THIS('AbortSignal');
  return state;
}

export class AbortSignal extends EventTarget {
  readonly [kState] = new SignalState(this);

  constructor(key: symbol | undefined = undefined) {
    if (key !== kState) throw ERR_ILLEGAL_CONSTRUCTOR();
    super();
    registryOf(this).maxListeners = 0;
  }

  static abort(reason: unknown = defaultReason()): AbortSignal {
    const signal = new AbortSignal(kState);
    signal[kState].settle(reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    checkUint32(delay, 'delay');
    const signal = new AbortSignal(kState);
    const state = signal[kState];
    state.isTimeout = true;
    const timer = setTimeout(expire, delay, new WeakRef(state)).unref();
    collected().register(state, clearTimeout.bind(undefined, timer));
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function')
      throw ERR_NOT_CONVERTIBLE('signals cannot be converted to sequence.');
    const states = Array.from(signals, (each, index) => {
      if (each?.[kState] === undefined) throw ERR_NOT_CONVERTIBLE(`signals[${index}] is not of type AbortSignal.`);
      return each[kState];
    });
    const signal = new AbortSignal(kState);
    const first = states.find((state) => state.aborted);
    if (first) signal[kState].settle(first.reason);
    else signal[kState].follow(new Set(states.flatMap((state) => (state.sources ? [...state.sources] : state))));
    return signal;
  }

  get aborted(): boolean {
    return stateOf(this).aborted;
  }

  get reason(): unknown {
    return stateOf(this).reason;
  }

  throwIfAborted(): void {
    const { aborted, reason } = stateOf(this);
    if (aborted) throw reason;
  }

  [kListenersChanged](): void {
    this[kState].reviewRetention();
  }

  override [kInspect](depth: number, options: InspectOptions): unknown {
    return depth < 0 ? '[AbortSignal]' : showFields(this, { aborted: this.aborted }, depth, options);
  }
}
exposeInterface(AbortSignal, 'AbortSignal');
defineEventHandler(AbortSignal.prototype, 'abort');

export class AbortController {
  #signal: AbortSignal | undefined;

  get signal(): AbortSignal {
    this.#signal ??= new AbortSignal(kState);
    return this.#signal;
  }

  abort(reason: unknown = undefined): void {
    this.#signal ??= new AbortSignal(kState);
    const state = this.#signal[kState];
    if (!state.aborted) state.abort(reason === undefined ? defaultReason() : reason);
  }

  [kInspect](depth: number, options: InspectOptions): string {
    return depth < 0 ? '[AbortController]' : showFields(this, { signal: this.signal }, depth, options);
  }
}
exposeInterface(AbortController, 'AbortController');
