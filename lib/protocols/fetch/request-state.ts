// What `new Request()` and fetch() make of their arguments: https://fetch.spec.whatwg.org/#dom-request

import { findAbortState } from '../../core/events/abort';
import type { AbortState } from '../../core/events/abort-state';
import { URL } from '../../core/url/url';
import { isToken } from '../http/outgoing-fields';
import type { Body } from './body/body';
import { extractBody } from './body/extract';
import type { Message } from './body/members';
import { HeaderList } from './header-list';
import { toHeaderList } from './headers';
import { type Dictionary, show, toByteString, toEnum } from './idl';
import type { Dispatcher } from './network/dispatcher';
import { baseUrl, hasCredentials, parseUrl } from './urls';

const WHERE = 'Request constructor';
const MODES = ['navigate', 'same-origin', 'no-cors', 'cors'] as const;
const CREDENTIALS = ['omit', 'same-origin', 'include'] as const;
const CACHES = ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'] as const;
const REDIRECTS = ['follow', 'manual', 'error'] as const;
export const REFERRER_POLICIES = [
  '',
  'no-referrer',
  'no-referrer-when-downgrade',
  'same-origin',
  'origin',
  'strict-origin',
  'origin-when-cross-origin',
  'strict-origin-when-cross-origin',
  'unsafe-url',
] as const;
export type ReferrerPolicy = (typeof REFERRER_POLICIES)[number];
export const DEFAULT_REFERRER = 'about:client';

const STANDARD_METHODS = ['GET', 'POST', 'PUT', 'DELETE', 'HEAD', 'OPTIONS'];
let hasWarnedOfPatch = false;

export class RequestState implements Message {
  method = 'GET';
  body: Body | undefined = undefined;
  signal: AbortState | undefined = undefined;
  /** A URL, DEFAULT_REFERRER, or '' for none. */
  referrer = DEFAULT_REFERRER;
  referrerPolicy: ReferrerPolicy = '';
  mode: (typeof MODES)[number] = 'cors';
  credentials: (typeof CREDENTIALS)[number] = 'same-origin';
  cache: (typeof CACHES)[number] = 'default';
  redirect: (typeof REDIRECTS)[number] = 'follow';
  integrity = '';
  keepalive = false;
  dispatcher: Dispatcher | undefined = undefined;

  constructor(
    public url: URL,
    public headers: HeaderList,
  ) {}

  /** All but the body. */
  copy(): RequestState {
    const copy = new RequestState(this.url, this.headers.copy());
    copy.method = this.method;
    copy.signal = this.signal;
    copy.referrer = this.referrer;
    copy.referrerPolicy = this.referrerPolicy;
    copy.mode = this.mode;
    copy.credentials = this.credentials;
    copy.cache = this.cache;
    copy.redirect = this.redirect;
    copy.integrity = this.integrity;
    copy.keepalive = this.keepalive;
    copy.dispatcher = this.dispatcher;
    return copy;
  }
}

function toMethod(given: unknown): string {
  if (given === 'PATCH' || STANDARD_METHODS.includes(given as string)) return given as string;
  const method = toByteString(given, WHERE, 'method');
  if (!isToken(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  const upper = method.toUpperCase();
  if (['CONNECT', 'TRACE', 'TRACK'].includes(upper)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  if (method === 'patch' && !hasWarnedOfPatch) {
    hasWarnedOfPatch = true;
    process.emitWarning(
      'Using `patch` is highly likely to result in a `405 Method Not Allowed`. `PATCH` is much more likely to succeed.',
      { code: 'UNDICI-FETCH-patch' },
    );
  }
  return STANDARD_METHODS.includes(upper) ? upper : method;
}

function toReferrer(text: string): string {
  if (text === '') return text;
  const base = baseUrl();
  let url: URL;
  try {
    url = new URL(text, base);
  } catch (cause) {
    throw new TypeError(`Referrer "${text}" is not a valid URL.`, { cause });
  }
  if (url.protocol === 'about:' && url.hostname === 'client') return DEFAULT_REFERRER;
  return base !== undefined && url.origin !== new URL(base).origin ? DEFAULT_REFERRER : url.href;
}

function toSignal(signal: unknown): AbortState | undefined {
  const state = findAbortState(signal);
  if (state !== undefined || signal === null) return state;
  throw new TypeError(`RequestInit: Expected signal ("${show(signal)}") to be an instance of AbortSignal.`);
}

function applyInit(request: RequestState, init: Dictionary): void {
  const { method, headers, body, referrer, referrerPolicy, mode, credentials, cache, redirect, integrity } = init;
  const { keepalive, signal, window, duplex, dispatcher, priority } = init;
  if (window !== undefined && window !== null) throw new TypeError("'window' option 'client' must be null");
  if (request.referrer !== DEFAULT_REFERRER || request.referrerPolicy !== '') {
    const members = [method, headers, body, referrer, referrerPolicy, mode, credentials, cache, redirect, integrity];
    if ([...members, keepalive, signal, window, duplex, priority].some((member) => member !== undefined)) {
      request.referrer = DEFAULT_REFERRER;
      request.referrerPolicy = '';
    }
  }
  if (referrer !== undefined) request.referrer = toReferrer(`${referrer}`);
  if (referrerPolicy !== undefined) request.referrerPolicy = toEnum(referrerPolicy, REFERRER_POLICIES, WHERE);
  if (mode !== undefined) request.mode = toEnum(mode, MODES, WHERE);
  if (credentials !== undefined) request.credentials = toEnum(credentials, CREDENTIALS, WHERE);
  if (cache !== undefined) request.cache = toEnum(cache, CACHES, WHERE);
  if (redirect !== undefined) request.redirect = toEnum(redirect, REDIRECTS, WHERE);
  if (integrity !== undefined) request.integrity = `${integrity}`;
  if (keepalive !== undefined) request.keepalive = Boolean(keepalive);
  if (method !== undefined) request.method = toMethod(method);
  if (signal !== undefined) request.signal = toSignal(signal);
  if (dispatcher) request.dispatcher = dispatcher as Dispatcher;
  if (duplex !== undefined) toEnum(duplex, ['half'], WHERE);
  if (priority !== undefined) toEnum(priority, ['high', 'low', 'auto'], WHERE);
  if (headers !== undefined) request.headers = toHeaderList(headers);

  if (request.mode === 'navigate') throw new TypeError(`${WHERE}: invalid request mode navigate.`);
  if (request.cache === 'only-if-cached' && request.mode !== 'same-origin')
    throw new TypeError("'only-if-cached' can be set only with 'same-origin' mode");
  if (request.mode === 'no-cors' && !['GET', 'HEAD', 'POST'].includes(request.method))
    throw new TypeError(`'${request.method} is unsupported in no-cors mode.`);
  if (body === undefined || body === null) return;

  checkTakesBody(request);
  request.body = extractBody(body, WHERE, request.keepalive);
  const { type, content } = request.body;
  if (content === undefined && duplex === undefined)
    throw new TypeError('RequestInit: duplex option is required when sending a body.');
  if (type !== undefined && request.headers.get('content-type') === undefined)
    request.headers.append('content-type', 'content-type', type);
}

function checkTakesBody({ method }: RequestState): void {
  if (method === 'GET' || method === 'HEAD') throw new TypeError('Request with GET/HEAD method cannot have body.');
}

function requestFor(text: string): RequestState {
  const url = parseUrl(text);
  if (hasCredentials(url))
    throw new TypeError(`Request cannot be constructed from a URL that includes credentials: ${text}`);
  return new RequestState(url, new HeaderList());
}

export function makeRequest(input: RequestState | string, init: Dictionary | undefined): RequestState {
  const request = typeof input === 'string' ? requestFor(input) : input.copy();
  if (init !== undefined) applyInit(request, init);
  const inherited = typeof input === 'string' || request.body !== undefined ? undefined : input.body;
  const body = request.body ?? inherited;
  if (body === undefined) return request;
  if (request.mode === 'no-cors' && body.content === undefined && !body.isUsed)
    throw new TypeError('If request is made from ReadableStream, mode should be "same-origin" or "cors"');
  if (inherited === undefined) return request;
  checkTakesBody(request);
  if (inherited.isUnusable)
    throw new TypeError('Cannot construct a Request with a Request object that has already been used.');
  request.body = inherited.transfer();
  return request;
}
