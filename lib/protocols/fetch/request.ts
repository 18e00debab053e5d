// https://fetch.spec.whatwg.org/#request-class

import { refuseCloning } from '../../core/classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import { type AbortSignal, signalFollowing } from '../../core/events/abort';
import { includeBody } from './body/members';
import { type Headers, headersOver } from './headers';
import { illegalInvocation, isObject, requireArguments, toDictionary, toUsvString } from './idl';
import { makeRequest, type RequestState } from './request-state';

const WHERE = 'Request constructor';
const SHOWN = [
  'method',
  'url',
  'headers',
  'destination',
  'referrer',
  'referrerPolicy',
  'mode',
  'credentials',
  'cache',
  'redirect',
  'integrity',
  'keepalive',
  'isReloadNavigation',
  'isHistoryNavigation',
  'signal',
] as const;

// As the input, tells the constructor that its second argument is the state.
const READY = Symbol('ready');

let findState: (value: unknown) => RequestState | undefined;

function stateOf(request: unknown): RequestState {
  const state = findState(request);
  if (state === undefined) throw illegalInvocation();
  return state;
}

/** Reads the arguments of the constructor, or of fetch(). */
export function readRequest(input: unknown, init: unknown): RequestState {
  return makeRequest(findState(input) ?? toUsvString(input, WHERE, 'input'), toDictionary(init, WHERE));
}

export class Request {
  readonly #state: RequestState;
  #headers: Headers | undefined;
  #signal: AbortSignal | undefined;

  static {
    findState = (value) => (isObject(value) && #state in value ? value.#state : undefined);
  }

  constructor(input: unknown, init: unknown = undefined) {
    requireArguments(arguments.length, 1, WHERE);
    this.#state = input === READY ? (init as RequestState) : readRequest(input, init);
  }

  get method(): string {
    return stateOf(this).method;
  }

  get url(): string {
    return stateOf(this).url.href;
  }

  get headers(): Headers {
    const { headers } = stateOf(this);
    this.#headers ??= headersOver(headers);
    return this.#headers;
  }

  get destination(): string {
    stateOf(this);
    return '';
  }

  get referrer(): string {
    return stateOf(this).referrer;
  }

  get referrerPolicy(): string {
    return stateOf(this).referrerPolicy;
  }

  get mode(): string {
    return stateOf(this).mode;
  }

  get credentials(): string {
    return stateOf(this).credentials;
  }

  get cache(): string {
    return stateOf(this).cache;
  }

  get redirect(): string {
    return stateOf(this).redirect;
  }

  get integrity(): string {
    return stateOf(this).integrity;
  }

  get keepalive(): boolean {
    return stateOf(this).keepalive;
  }

  get isReloadNavigation(): boolean {
    stateOf(this);
    return false;
  }

  get isHistoryNavigation(): boolean {
    stateOf(this);
    return false;
  }

  get signal(): AbortSignal {
    const { signal } = stateOf(this);
    this.#signal ??= signalFollowing(signal === undefined ? [] : [signal]);
    return this.#signal;
  }

  get duplex(): string {
    stateOf(this);
    return 'half';
  }

  clone(): Request {
    const state = stateOf(this);
    if (state.body?.isUnusable) throw new TypeError('unusable');
    const copy = state.copy();
    copy.body = state.body?.clone();
    return new Request(READY, copy);
  }

  [kInspect](_depth: number, options: InspectOptions): string {
    return `Request ${inspectInner(Object.fromEntries(SHOWN.map((name) => [name, this[name]])), options)}`;
  }
}
includeBody(Request.prototype, stateOf);
exposeInterface(Request, 'Request');
refuseCloning(Request);
