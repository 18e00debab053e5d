// Http2ServerRequest: a stream's incoming half, dressed as an http.IncomingMessage.

import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { checkString } from '../../../core/errors/validate';
import type { Listener } from '../../../core/events/emitter';
import { Readable, type ReadableOptions } from '../../../streams/node/readable';
import type { Socket } from '../carrier';
import { ignore } from '../exchange';
import type { Headers } from '../fields';
import type { ServerHttp2Stream } from '../server-stream';
import { streamSocket } from '../socket-proxy';
import { kExchange } from '../symbols';

export const kRequest = Symbol('request');
const kState = Symbol('state');

export type RequestStream = ServerHttp2Stream & { [kRequest]: Http2ServerRequest };

const READABLE_OPTIONS = { autoDestroy: false };

// Under a symbol and not in private fields: frameworks call these methods on objects that inherit from a request.
class CompatRequestState {
  trailers: Headers | undefined = undefined;
  rawTrailers: string[] | undefined = undefined;
  aborted = false;
  closed = false;
  reading = false;

  constructor(
    readonly stream: ServerHttp2Stream,
    readonly headers: Headers,
    readonly rawHeaders: string[],
  ) {}
}

export class Http2ServerRequest extends Readable {
  declare readonly [kState]: CompatRequestState;

  constructor(stream: ServerHttp2Stream, headers: Headers, options: ReadableOptions | undefined, rawHeaders: string[]) {
    super(options ? { ...READABLE_OPTIONS, ...options } : READABLE_OPTIONS);
    this[kState] = new CompatRequestState(stream, headers, rawHeaders);
    (stream as RequestStream)[kRequest] = this;
    // A stream's failure shows here as 'aborted' and 'close'.
    stream.on('error', ignore).on('aborted', onAborted).on('close', onClose).on('timeout', onTimeout);
    if (!stream.endAfterHeaders) stream.on('trailers', onTrailers);
  }

  get stream(): ServerHttp2Stream {
    return this[kState].stream;
  }

  get headers(): Headers {
    return this[kState].headers;
  }

  get rawHeaders(): string[] {
    return this[kState].rawHeaders;
  }

  get trailers(): Headers {
    this[kState].trailers ??= {};
    return this[kState].trailers;
  }

  get rawTrailers(): string[] {
    this[kState].rawTrailers ??= [];
    return this[kState].rawTrailers;
  }

  get aborted(): boolean {
    return this[kState].aborted;
  }

  get complete(): boolean {
    const { aborted, closed, stream } = this[kState];
    return stream[kExchange].receivedEnd && (aborted || closed || this.readableEnded || stream.destroyed);
  }

  get httpVersionMajor(): number {
    return 2;
  }

  get httpVersionMinor(): number {
    return 0;
  }

  get httpVersion(): string {
    return '2.0';
  }

  get socket(): Socket {
    return streamSocket(this.stream);
  }

  get connection(): Socket {
    return this.socket;
  }

  get method(): unknown {
    return this[kState].headers[':method'];
  }

  set method(method: unknown) {
    checkString(method, 'method');
    if (method.trim() === '') throw ERR_INVALID_ARG_VALUE('method', method);
    this[kState].headers[':method'] = method;
  }

  get url(): unknown {
    return this[kState].headers[':path'];
  }

  set url(url: unknown) {
    this[kState].headers[':path'] = url;
  }

  get authority(): unknown {
    return this[kState].headers[':authority'] ?? this[kState].headers.host;
  }

  get scheme(): unknown {
    return this[kState].headers[':scheme'];
  }

  setTimeout(milliseconds: number, callback?: Listener): this {
    if (!this[kState].closed) this.stream.setTimeout(milliseconds, callback);
    return this;
  }

  override _read(): void {
    const state = this[kState];
    if (!state.reading) state.stream.on('data', onData).on('end', onEnd);
    state.reading = true;
    if (state.stream.readableEnded) onEnd.call(state.stream as RequestStream);
    else state.stream.resume();
  }
}

function onData(this: RequestStream, chunk: unknown): void {
  if (!this[kRequest].push(chunk)) this.pause();
}

function onEnd(this: RequestStream): void {
  if (!this[kRequest][kState].closed) this[kRequest].push(null);
}

function onTrailers(this: RequestStream, trailers: Headers, _flags: number, raw: string[]): void {
  Object.assign(this[kRequest].trailers, trailers);
  this[kRequest].rawTrailers.push(...raw);
}

function onTimeout(this: RequestStream): void {
  this[kRequest].emit('timeout');
}

function onAborted(this: RequestStream): void {
  this[kRequest][kState].aborted = true;
  this[kRequest].emit('aborted');
}

function onClose(this: RequestStream): void {
  const request = this[kRequest];
  const state = request[kState];
  state.closed = true;
  if (!this[kExchange].receivedEnd || this.readableLength > 0) {
    // As in HTTP/1, it is an error only to those who listen for one.
    request.on('error', ignore).destroy(this.errored ?? undefined);
    return;
  }
  request.push(null);
  if (!state.reading) request.resume();
  if (request.destroyed) return;
  // Or a later destroy() would emit it again.
  request._readableState.emitClose = false;
  request.emit('close');
}
