import { exposeInterface, type InspectOptions, kInspect, showFields } from '../classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../errors/common';
import { defineError } from '../errors/define';
import { DOMException } from '../errors/dom-exception';
import { checkUint32 } from '../errors/validate';
import { AbortState } from './abort-state';
import { kListenersChanged } from './registry';
import { defineEventHandler, EventTarget, registryOf } from './target';

const ERR_NOT_CONVERTIBLE = defineError('ERR_INVALID_ARG_TYPE', TypeError, (message: string) => message);

const kState = Symbol('kState');

function defaultReason(): DOMException {
  return new DOMException('This operation was aborted', 'AbortError');
}

/** Undefined for what is not a signal. */
export function findAbortState(signal: unknown): AbortState | undefined {
  const state = (signal as AbortSignal | undefined)?.[kState];
  if (state === undefined || AbortState.isGenuine(state)) return state;
  // A Proxy of the signal may wrap whatever is read through it.
  return Object.getOwnPropertyDescriptor(signal, kState)?.value;
}

/** A signal that aborts when one of these does. */
export function signalFollowing(states: AbortState[]): AbortSignal {
  const signal = new AbortSignal(kState);
  signal[kState].follow(states);
  return signal;
}

function stateOf(signal: AbortSignal): AbortState {
  const state = findAbortState(signal);
  if (state === undefined) throw ERR_INVALID_THIS('AbortSignal');
  return state;
}

export class AbortSignal extends EventTarget {
  readonly [kState]: AbortState = new AbortState(this);

  constructor(key: symbol | undefined = undefined) {
    if (key !== kState) throw ERR_ILLEGAL_CONSTRUCTOR();
    super();
    registryOf(this).maxListeners = 0;
  }

  static abort(reason: unknown = defaultReason()): AbortSignal {
    const signal = new AbortSignal(kState);
    signal[kState].abort(reason);
    return signal;
  }

  static timeout(delay: number): AbortSignal {
    checkUint32(delay, 'delay');
    const signal = new AbortSignal(kState);
    signal[kState].timeOutIn(delay);
    return signal;
  }

  static any(signals: Iterable<AbortSignal>): AbortSignal {
    if (typeof signals !== 'object' || typeof signals?.[Symbol.iterator] !== 'function')
      throw ERR_NOT_CONVERTIBLE('signals cannot be converted to sequence.');
    const states: AbortState[] = [];
    for (const signal of signals) {
      const state = findAbortState(signal);
      if (state === undefined) throw ERR_NOT_CONVERTIBLE(`signals[${states.length}] is not of type AbortSignal.`);
      states.push(state);
    }
    return signalFollowing(states);
  }

  get aborted(): boolean {
    return stateOf(this).aborted;
  }

  get reason(): unknown {
    const state = stateOf(this);
    return state.aborted ? state.reason : undefined;
  }

  throwIfAborted(): void {
    const { aborted, reason } = stateOf(this);
    if (aborted) throw reason;
  }

  [kListenersChanged](): void {
    stateOf(this).review();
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
