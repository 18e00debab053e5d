// Http2ServerResponse: a stream's outgoing half, dressed as an http.ServerResponse.

import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { checkFunction, checkObject, checkString } from '../../../core/errors/validate';
import type { Listener } from '../../../core/events/emitter';
import { setImmediate } from '../../../core/loop/immediates';
import { nextTick } from '../../../core/loop/ticks';
import { ERR_STREAM_WRITE_AFTER_END } from '../../../streams/node/errors';
import { kCutShort } from '../../../streams/node/finished';
import { Stream } from '../../../streams/node/legacy';
import { linkHeader } from '../../http/link-header';
import { validateHeaderName } from '../../http/outgoing-fields';
import type { Socket } from '../carrier';
import { ErrorCode } from '../constants';
import {
  ERR_HTTP2_HEADERS_SENT,
  ERR_HTTP2_INFO_STATUS_NOT_ALLOWED,
  ERR_HTTP2_INVALID_HEADER_VALUE,
  ERR_HTTP2_INVALID_STREAM,
  ERR_HTTP2_PSEUDOHEADER_NOT_ALLOWED,
  ERR_HTTP2_STATUS_INVALID,
} from '../errors';
import type { Done } from '../exchange';
import { emptyHeaders, type Headers, isSendable } from '../fields';
import type { ServerHttp2Stream } from '../server-stream';
import type { Http2Session } from '../session';
import { streamSocket } from '../socket-proxy';
import { kExchange, sensitiveHeaders } from '../symbols';
import { type Http2ServerRequest, kRequest, type RequestStream } from './request';

const kState = Symbol('state');
const kResponse = Symbol('response');

type ResponseStream = ServerHttp2Stream & { [kResponse]: Http2ServerResponse };

class CompatResponseState {
  readonly headers = emptyHeaders();
  trailers: Headers | undefined = undefined;
  statusCode = 200;
  sendDate = true;
  ended = false;
  destroyed = false;
  owesDrain = false;
  closed = false;
  /** The session of a response to HEAD whose stream has ended with its headers, before the handler's end(). */
  outlivedOn: Http2Session | undefined = undefined;

  constructor(readonly stream: ServerHttp2Stream) {}
}

const warned = new Set<string>();

function warnOnce(message: string): void {
  if (!warned.has(message)) process.emitWarning(message, 'UnsupportedWarning');
  warned.add(message);
}

function warnOfStatusMessage(): void {
  warnOnce('Status message is not supported by HTTP/2 (RFC7540 8.1.2.4)');
}

function keyOf(name: unknown): string {
  checkString(name, 'name');
  return name.trim().toLowerCase();
}

function store(fields: Headers, key: string, value: unknown): void {
  if (key[0] === ':') throw ERR_HTTP2_PSEUDOHEADER_NOT_ALLOWED();
  validateHeaderName(key);
  if (value == null) throw ERR_HTTP2_INVALID_HEADER_VALUE(value, key);
  if (typeof value === 'string') isSendable(key, value);
  if (key !== 'connection') fields[key] = value;
  else
    warnOnce(
      'The provided connection header is not valid, the value will be dropped from the header and will never be in use.',
    );
}

export class Http2ServerResponse extends Stream {
  declare readonly [kState]: CompatResponseState;
  declare req: Http2ServerRequest | undefined;
  declare writable: boolean;

  constructor(stream: ServerHttp2Stream) {
    super();
    this[kState] = new CompatResponseState(stream);
    this.req = (stream as RequestStream)[kRequest];
    this.writable = true;
    (stream as ResponseStream)[kResponse] = this;
    stream.on('drain', onDrain).on('close', onClose).on('timeout', onTimeout);
  }

  get stream(): ServerHttp2Stream {
    return this[kState].stream;
  }

  get socket(): Socket | undefined {
    return this[kState].closed ? undefined : streamSocket(this.stream);
  }

  get connection(): Socket | undefined {
    return this.socket;
  }

  get headersSent(): boolean {
    return this.stream.headersSent;
  }

  get _header(): boolean {
    return this.headersSent;
  }

  get _closed(): boolean {
    return this[kState].closed;
  }

  get writableEnded(): boolean {
    return this[kState].ended;
  }

  get finished(): boolean {
    return this[kState].ended;
  }

  get [kCutShort](): boolean {
    return this.headersSent && this.stream[kExchange].unfinished;
  }

  get sendDate(): boolean {
    return this[kState].sendDate;
  }

  set sendDate(wanted: boolean) {
    this[kState].sendDate = Boolean(wanted);
  }

  get statusCode(): number {
    return this[kState].statusCode;
  }

  set statusCode(given: number) {
    const code = given | 0;
    if (code >= 100 && code < 200) throw ERR_HTTP2_INFO_STATUS_NOT_ALLOWED();
    if (code < 100 || code > 599) throw ERR_HTTP2_STATUS_INVALID(code);
    this[kState].statusCode = code;
  }

  get statusMessage(): string {
    warnOfStatusMessage();
    return '';
  }

  set statusMessage(_message: string) {
    warnOfStatusMessage();
  }

  getHeader(name: string): unknown {
    return this[kState].headers[keyOf(name)];
  }

  hasHeader(name: string): boolean {
    return keyOf(name) in this[kState].headers;
  }

  getHeaderNames(): string[] {
    return Object.keys(this[kState].headers);
  }

  getHeaders(): Headers {
    return Object.assign(emptyHeaders(), this[kState].headers);
  }

  setHeader(name: string, value: unknown): this {
    const key = keyOf(name);
    store(unsentHeaders(this), key, value);
    return this;
  }

  appendHeader(name: string, value: unknown): this {
    const known = this.getHeader(name);
    store(unsentHeaders(this), keyOf(name), known === undefined || value == null ? value : [known, value].flat());
    return this;
  }

  removeHeader(name: string): void {
    const key = keyOf(name);
    delete unsentHeaders(this)[key];
    if (key === 'date') this.sendDate = false;
  }

  setTrailer(name: string, value: unknown): void {
    const state = this[kState];
    if (state.trailers === undefined) {
      // Only now: a response without trailers ends with its last DATA frame.
      state.trailers = emptyHeaders();
      state.stream.once('wantTrailers', () => state.stream[kExchange].sendTrailers(state.trailers));
      state.stream[kExchange].planTrailers();
    }
    store(state.trailers, keyOf(name), value);
  }

  addTrailers(trailers: Headers): void {
    for (const [name, value] of Object.entries(trailers)) this.setTrailer(name, value);
  }

  writeHead(statusCode: number, second?: string | Headers | unknown[], third?: Headers | unknown[]): this {
    if (this.stream.closed || this.stream.destroyed) return this;
    const headers = unsentHeaders(this);
    if (typeof second === 'string') warnOfStatusMessage();
    const given = third ?? (typeof second === 'object' ? second : undefined);
    if (Array.isArray(given)) {
      const pairs = toPairs(given);
      for (const [name] of pairs) delete headers[keyOf(name)];
      for (const [name, value] of pairs) this.appendHeader(name, value);
    } else if (given) {
      for (const name of Object.keys(given)) store(headers, keyOf(name), given[name]);
      if (given[sensitiveHeaders]) headers[sensitiveHeaders] = given[sensitiveHeaders];
    }
    this.statusCode = statusCode;
    const { stream, sendDate, ended, trailers } = this[kState];
    headers[':status'] = this.statusCode;
    try {
      stream.respond(headers, { sendDate, endStream: ended && !trailers });
    } finally {
      delete headers[':status'];
    }
    return this;
  }

  flushHeaders(): void {
    if (!this.headersSent) this.writeHead(this.statusCode);
  }

  write(chunk: unknown, encoding?: string | Done, callback?: Done): boolean {
    const { stream, ended, closed } = this[kState];
    if (ended || closed) {
      const done = typeof encoding === 'function' ? encoding : callback;
      const error = ended ? ERR_STREAM_WRITE_AFTER_END() : ERR_HTTP2_INVALID_STREAM();
      if (typeof done === 'function') nextTick(done, error);
      this.destroy(error);
      return false;
    }
    this.flushHeaders();
    // The stream has ended with its headers, or been closed: the body has nowhere to go.
    if (!stream.writableEnded) return stream.write(chunk, encoding, callback);
    const done = typeof encoding === 'function' ? encoding : callback;
    const isLost = stream.closed && !isAnsweredHead(this);
    if (typeof done === 'function') nextTick(done, isLost ? ERR_HTTP2_INVALID_STREAM() : null);
    if (isLost || !stream.headRequest) return !isLost;
    // Or a source that never waits would hold the loop.
    drainSoon(this);
    return false;
  }

  end(first?: unknown, second?: string | Done, third?: Done): this {
    const state = this[kState];
    const { stream } = state;
    const callback = (typeof first === 'function' ? first : typeof second === 'function' ? second : third) as
      | Done
      | undefined;
    const chunk = typeof first === 'function' ? undefined : first;
    if (state.ended || state.closed) {
      if (typeof callback !== 'function') return this;
      // Behind the callback of the first end().
      if (state.closed || stream.writableFinished) nextTick(callback);
      else stream.end(() => callback());
      return this;
    }
    if (chunk != null) this.write(chunk, typeof second === 'string' ? second : undefined);
    state.ended = true;
    this.flushHeaders();
    if (typeof callback === 'function') {
      if (stream.writableFinished) nextTick(callback);
      else stream.end((error?: Error | null) => (error ? callback(error) : callback()));
    } else if (!stream.writableEnded) {
      stream.end();
    }
    if (state.outlivedOn) nextTick(close, this);
    return this;
  }

  cork(): void {
    this.stream.cork();
  }

  uncork(): void {
    this.stream.uncork();
  }

  destroy(error?: Error): this {
    this[kState].destroyed = true;
    this.stream.destroy(error);
    if (this[kState].outlivedOn) nextTick(close, this);
    return this;
  }

  setTimeout(milliseconds: number, callback?: Listener): this {
    if (!this[kState].closed) this.stream.setTimeout(milliseconds, callback);
    return this;
  }

  createPushResponse(headers: Headers, callback: (error: Error | null, response?: Http2ServerResponse) => void): void {
    checkFunction(callback, 'callback');
    if (this.stream.closed) nextTick(callback, ERR_HTTP2_INVALID_STREAM());
    else this.stream.pushStream(headers, (error, pushed) => callback(error, pushed && new Http2ServerResponse(pushed)));
  }

  writeInformation(statusCode: number, headers?: Headers): boolean {
    const { stream } = this;
    if (stream.headersSent || stream.closed) return false;
    stream.additionalHeaders({ ...headers, ':status': statusCode });
    return true;
  }

  writeContinue(): boolean {
    return this.writeInformation(100);
  }

  writeEarlyHints(hints: Headers): boolean {
    checkObject(hints, 'hints');
    const link = linkHeader(hints.link);
    return link !== '' && this.writeInformation(103, { ...hints, link });
  }
}

for (const name of ['Corked', 'HighWaterMark', 'ObjectMode', 'Finished', 'Length', 'NeedDrain'] as const) {
  const key = `writable${name}` as const;
  Object.defineProperty(Http2ServerResponse.prototype, key, {
    configurable: true,
    get(this: Http2ServerResponse) {
      return this.stream[key];
    },
  });
}

function unsentHeaders(response: Http2ServerResponse): Headers {
  if (response.headersSent) throw ERR_HTTP2_HEADERS_SENT();
  return response[kState].headers;
}

function toPairs(list: unknown[]): [string, unknown][] {
  if (Array.isArray(list[0])) return list as [string, unknown][];
  if (list.length % 2 !== 0) throw ERR_INVALID_ARG_VALUE('headers', list);
  return Array.from({ length: list.length / 2 }, (_, i) => [list[2 * i] as string, list[2 * i + 1]]);
}

function onDrain(this: ResponseStream): void {
  this[kResponse].emit('drain');
}

function onTimeout(this: ResponseStream): void {
  this[kResponse].emit('timeout');
}

function drainSoon(response: Http2ServerResponse): void {
  const state = response[kState];
  if (state.owesDrain) return;
  state.owesDrain = true;
  setImmediate(() => {
    state.owesDrain = false;
    if (!state.closed && !state.ended) response.emit('drain');
  });
}

function isAnsweredHead(response: Http2ServerResponse): boolean {
  const { headRequest, headersSent, rstCode } = response.stream;
  return headRequest && headersSent && rstCode === ErrorCode.None && !response[kCutShort];
}

const outliving = new WeakMap<Http2Session, Set<Http2ServerResponse>>();

function watchSession(session: Http2Session): Set<Http2ServerResponse> {
  const responses = new Set<Http2ServerResponse>();
  session.once('close', () => responses.forEach(close));
  return responses;
}

function onClose(this: ResponseStream): void {
  const response = this[kResponse];
  const state = response[kState];
  const { session } = this[kExchange].connection;
  if (state.ended || state.destroyed || session.destroyed || !isAnsweredHead(response)) {
    close(response);
    return;
  }
  // As over HTTP/1, the handler writes its body to no effect, and a pipeline into it succeeds.
  state.outlivedOn = session;
  outliving.getOrInsertComputed(session, watchSession).add(response);
}

function close(response: Http2ServerResponse): void {
  const state = response[kState];
  if (state.closed) return;
  state.closed = true;
  if (state.outlivedOn) outliving.get(state.outlivedOn)?.delete(response);
  // Even if it was cut short, as in Node: Fastify and its plugins release a request's resources on nothing else.
  response.emit('finish');
  response.emit('close');
}
