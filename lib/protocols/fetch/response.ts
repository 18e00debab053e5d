// https://fetch.spec.whatwg.org/#response-class

import { refuseCloning } from '../../core/classes/codecs';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import type { URL } from '../../core/url/url';
import { isFieldText } from '../http/outgoing-fields';
import { Body } from './body/body';
import { extractBody } from './body/extract';
import { includeBody, type Message } from './body/members';
import { HeaderList } from './header-list';
import { type Headers, headersOver, toHeaderList } from './headers';
import { illegalInvocation, isObject, requireArguments, toByteString, toDictionary, toUsvString } from './idl';
import { parseUrl, withoutFragment } from './urls';

const WHERE = 'Response constructor';
const SHOWN = ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url'];

// As the body, tells the constructor that its second argument is the state.
const READY = Symbol('ready');

export class ResponseState implements Message {
  type: 'default' | 'basic' | 'cors' | 'error' = 'default';
  url: URL | undefined = undefined;
  redirected = false;

  constructor(
    readonly status: number,
    readonly statusText: string,
    public headers: HeaderList,
    public body: Body | undefined,
  ) {}
}

export function hasNoBody(status: number): boolean {
  return status === 204 || status === 205 || status === 304;
}

export function isRedirect(status: number): boolean {
  return (status >= 301 && status <= 303) || status === 307 || status === 308;
}

export function responseOver(state: ResponseState): Response {
  return new Response(READY, state);
}

/** Web IDL's `unsigned short`. */
const toStatus = (value: unknown) => +(value as number) & 0xffff;

function makeResponse(body: Body | undefined, given: unknown): ResponseState {
  const init = toDictionary(given, WHERE);
  let status = 200;
  let statusText = '';
  let headers: HeaderList | undefined;
  if (init !== undefined) {
    const { status: givenStatus, statusText: givenText, headers: givenHeaders } = init;
    if (givenStatus !== undefined) status = toStatus(givenStatus);
    if (givenText !== undefined) statusText = toByteString(givenText, WHERE, 'statusText');
    if (givenHeaders !== undefined) headers = toHeaderList(givenHeaders);
    if (status < 200 || status > 599)
      throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
    if (statusText !== '' && !isFieldText(statusText)) throw new TypeError('Invalid statusText');
    if (body !== undefined && hasNoBody(status))
      throw new TypeError(`${WHERE}: Invalid response status code ${status}`);
  }
  headers ??= new HeaderList();
  if (body?.type !== undefined && headers.get('content-type') === undefined)
    headers.append('content-type', 'content-type', body.type);
  return new ResponseState(status, statusText, headers, body);
}

let stateOf: (response: unknown) => ResponseState;

export class Response {
  readonly #state: ResponseState;
  #headers: Headers | undefined;

  static {
    stateOf = (response) => {
      if (!isObject(response) || !(#state in response)) throw illegalInvocation();
      return response.#state;
    };
  }

  constructor(body: unknown = null, init: unknown = undefined) {
    if (body === READY) this.#state = init as ResponseState;
    else this.#state = makeResponse(body === null ? undefined : extractBody(body, 'Response'), init);
  }

  static error(): Response {
    const state = new ResponseState(0, '', new HeaderList(), undefined);
    state.type = 'error';
    state.headers.isImmutable = true;
    return responseOver(state);
  }

  static json(data: unknown, init: unknown = undefined): Response {
    requireArguments(arguments.length, 1, 'Response.json');
    const text: string | undefined = globalThis.JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return responseOver(makeResponse(new Body(text, 'application/json'), init));
  }

  static redirect(url: unknown, status: unknown = 302): Response {
    requireArguments(arguments.length, 1, 'Response.redirect');
    const { href } = parseUrl(toUsvString(url, 'Response.redirect', 'url'));
    const state = new ResponseState(toStatus(status), '', new HeaderList(), undefined);
    if (!isRedirect(state.status)) throw new RangeError(`Invalid status code ${state.status}`);
    state.headers.append('location', 'location', href);
    state.headers.isImmutable = true;
    return responseOver(state);
  }

  get type(): string {
    return stateOf(this).type;
  }

  get url(): string {
    const { url } = stateOf(this);
    return url === undefined ? '' : withoutFragment(url);
  }

  get redirected(): boolean {
    return stateOf(this).redirected;
  }

  get status(): number {
    return stateOf(this).status;
  }

  get ok(): boolean {
    const { status } = stateOf(this);
    return status >= 200 && status <= 299;
  }

  get statusText(): string {
    return stateOf(this).statusText;
  }

  get headers(): Headers {
    const { headers } = stateOf(this);
    this.#headers ??= headersOver(headers);
    return this.#headers;
  }

  clone(): Response {
    const { status, statusText, headers, body, type, url, redirected } = stateOf(this);
    if (body?.isUnusable) throw new TypeError('Response.clone: Body has already been consumed.');
    const copy = new ResponseState(status, statusText, headers.copy(), body?.clone());
    copy.headers.isImmutable = headers.isImmutable;
    copy.type = type;
    copy.url = url;
    copy.redirected = redirected;
    return responseOver(copy);
  }

  [kInspect](_depth: number, options: InspectOptions): string {
    const shown = Object.fromEntries(SHOWN.map((name) => [name, Reflect.get(this, name)]));
    return `Response ${inspectInner(shown, options)}`;
  }
}
for (const name of ['error', 'json', 'redirect']) Object.defineProperty(Response, name, { enumerable: true });
includeBody(Response.prototype, stateOf);
exposeInterface(Response, 'Response');
refuseCloning(Response);
