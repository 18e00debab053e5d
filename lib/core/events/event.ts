import { allowProxies, unproxied } from '../classes/proxied';
import { defineConstants, exposeInterface, type InspectOptions, kInspect, showFields } from '../classes/web-interface';
import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../errors/common';
import { checkObject } from '../errors/validate';
import { now } from '../loop/clock';
import type { EventTarget } from './target';

export interface EventInit {
  bubbles?: boolean;
  cancelable?: boolean;
  composed?: boolean;
}

// Properties and not private fields, so that assert and Jest can tell two events apart.
const kType = Symbol('type');
const kDetail = Symbol('detail');

/** The side of an event that dispatching works on. */
export class EventState {
  type = '';
  bubbles = false;
  cancelable = false;
  composed = false;
  timeStamp = now();
  target: EventTarget | null = null;
  isTrusted = false;
  isDispatching = false;
  isInPassiveListener = false;
  isCanceled = false;
  isStopped = false;
  isStoppedImmediately = false;
}

/** Undefined for anything but an Event. */
export let findEventState: (value: unknown) => EventState | undefined;

function stateOf(event: unknown): EventState {
  const state = findEventState(event);
  if (state === undefined) throw ERR_INVALID_THIS('Event');
  return state;
}

export class Event {
  readonly #state = new EventState();
  declare [kType]: string;

  static {
    const own = (value: object) => (#state in value ? value.#state : undefined);
    findEventState = (value) =>
      typeof value === 'object' && value !== null ? (own(value) ?? own(unproxied(value))) : undefined;
  }

  constructor(type: string, options: EventInit | null | undefined = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    if (options != null && typeof options !== 'function' && !Array.isArray(options))
      checkObject(options as unknown, 'options');
    const state = this.#state;
    state.type = `${type}`;
    this[kType] = state.type;
    state.bubbles = Boolean(options?.bubbles);
    state.cancelable = Boolean(options?.cancelable);
    state.composed = Boolean(options?.composed);
  }

  initEvent(type: string, bubbles = false, cancelable = false): void {
    const state = stateOf(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    if (state.isDispatching) return;
    state.type = `${type}`;
    this[kType] = state.type;
    state.bubbles = Boolean(bubbles);
    state.cancelable = Boolean(cancelable);
  }

  preventDefault(): void {
    const state = stateOf(this);
    if (state.cancelable && !state.isInPassiveListener) state.isCanceled = true;
  }

  stopPropagation(): void {
    stateOf(this).isStopped = true;
  }

  stopImmediatePropagation(): void {
    const state = stateOf(this);
    state.isStopped = state.isStoppedImmediately = true;
  }

  composedPath(): EventTarget[] {
    const { isDispatching, target } = stateOf(this);
    return isDispatching && target ? [target] : [];
  }

  get type(): string {
    return stateOf(this).type;
  }

  get target(): EventTarget | null {
    return stateOf(this).target;
  }

  get srcElement(): EventTarget | null {
    return stateOf(this).target;
  }

  get currentTarget(): EventTarget | null {
    const { isDispatching, target } = stateOf(this);
    return isDispatching ? target : null;
  }

  get eventPhase(): number {
    return stateOf(this).isDispatching ? PHASES.AT_TARGET : PHASES.NONE;
  }

  get bubbles(): boolean {
    return stateOf(this).bubbles;
  }

  get cancelable(): boolean {
    return stateOf(this).cancelable;
  }

  get composed(): boolean {
    return stateOf(this).composed;
  }

  get defaultPrevented(): boolean {
    return stateOf(this).isCanceled;
  }

  get returnValue(): boolean {
    return !stateOf(this).isCanceled;
  }

  get cancelBubble(): boolean {
    return stateOf(this).isStopped;
  }

  set cancelBubble(value: boolean) {
    const state = stateOf(this);
    if (value) state.isStopped = true;
  }

  get timeStamp(): number {
    return stateOf(this).timeStamp;
  }

  get isTrusted(): boolean {
    return stateOf(this).isTrusted;
  }

  [kInspect](depth: number, options: InspectOptions): string {
    const { type, isCanceled: defaultPrevented, cancelable, timeStamp } = stateOf(this);
    return showFields(this, { type, defaultPrevented, cancelable, timeStamp }, depth, options);
  }
}

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };
exposeInterface(Event, 'Event');
defineConstants(Event, PHASES);
Object.defineProperty(Event.prototype, 'isTrusted', { configurable: false });

export class CustomEvent extends Event {
  declare readonly [kDetail]: unknown;

  constructor(type: string, options: (EventInit & { detail?: unknown }) | undefined = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    super(type, options);
    this[kDetail] = options?.detail ?? null;
  }

  get detail(): unknown {
    if (!(kDetail in Object(this))) throw ERR_INVALID_THIS('CustomEvent');
    return this[kDetail];
  }
}
allowProxies(CustomEvent);
exposeInterface(CustomEvent, 'CustomEvent');

/** Marks an event as the runtime's own. */
export function trusted<T extends Event>(event: T): T {
  stateOf(event).isTrusted = true;
  return event;
}
