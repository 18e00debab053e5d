import { defineError } from '../../core/errors/define';
import { checkAbortSignal, checkBoolean, checkNumber } from '../../core/errors/validate';
import { abortErrorOf, addAbortListener } from '../../core/events/abort-listener';
import { nextTick } from '../../core/loop/ticks';
import { deprecate } from '../../core/util/deprecate';
import * as native from '../../native/http2';
import type { Socket } from './carrier';
import { clientChannels } from './channels';
import { ClientHttp2Stream } from './client-stream';
import { END_STREAM, Http2Connection } from './connection';
import {
  ERR_HTTP2_CONNECT_AUTHORITY,
  ERR_HTTP2_CONNECT_PATH,
  ERR_HTTP2_CONNECT_SCHEME,
  ERR_HTTP2_GOAWAY_SESSION,
  ERR_HTTP2_INVALID_SESSION,
  libraryError,
} from './errors';
import type { Exchange } from './exchange';
import { HeaderBlock, type Headers, type RawHeaders, REQUEST_PSEUDO } from './fields';
import { checkOptional, type SessionOptions } from './options';
import { Http2Session } from './session';
import { kConnection, kExchange } from './symbols';

interface RequestOptions {
  endStream?: boolean;
  waitForTrailers?: boolean;
  signal?: AbortSignal;
  parent?: number;
  weight?: number;
  exclusive?: boolean;
  silent?: boolean;
}

const BODILESS_METHODS: unknown[] = ['GET', 'HEAD', 'DELETE'];
const ERR_HTTP2_TOO_MANY_ORIGINS = defineError(
  'ERR_HTTP2_TOO_MANY_ORIGINS',
  Error,
  'The server sent more ORIGIN frames than the allowed number',
);
const warnOfWeight = deprecate(() => {}, 'Priority signaling has been deprecated as of RFC 9113.', 'DEP0194');

class Http2ClientConnection extends Http2Connection {
  submit(exchange: Exchange, fields: string, end: boolean): void {
    const { stream, sentHeaders: headers } = exchange;
    if (this.connecting) {
      this.waiting.set(exchange, () => this.submit(exchange, fields, end));
      return;
    }
    if (this.destroyed || this.closed) {
      const error = this.destroyed ? ERR_HTTP2_INVALID_SESSION() : ERR_HTTP2_GOAWAY_SESSION();
      // Later, so that the caller can listen for 'aborted'.
      nextTick(() => stream.destroy(error));
      return;
    }
    const id = native.request(this.link, fields, end);
    if (id < 0) {
      stream.destroy(libraryError(id));
      return;
    }
    exchange.open(id);
    this.flushSoon();
    if (clientChannels.start.hasSubscribers) clientChannels.start.publish({ stream, headers });
    stream.emit('ready');
    if (exchange.closed && !exchange.resetWhenWritten) exchange.reset();
  }

  protected onNewStream(id: number, headers: Headers, flags: number, raw: string[]): void {
    const stream = new ClientHttp2Stream(this);
    stream[kExchange].open(id);
    stream[kExchange].finishWithHeaders();
    if (clientChannels.created.hasSubscribers) clientChannels.created.publish({ stream, headers });
    if (clientChannels.start.hasSubscribers) clientChannels.start.publish({ stream, headers });
    stream[kExchange].inOwnContext(() => this.session.emit('stream', stream, headers, flags, raw));
  }

  protected override onResponse(exchange: Exchange, headers: Headers, flags: number, raw: string[]): void {
    const { stream, sentHeaders: request } = exchange;
    const status = headers[':status'] as number;
    exchange.timing?.mark('timeToFirstHeader');
    if (status < 200) {
      if (status === 100) stream.emit('continue');
      stream.emit('headers', headers, flags, raw);
      return;
    }
    exchange.answered = true;
    exchange.endAfterHeaders = (flags & END_STREAM) !== 0;
    if (status === 421 && request && this.encrypted)
      this.origins().delete(`${request[':scheme']}://${request[':authority'] ?? request.host}`);
    if (clientChannels.finish.hasSubscribers) clientChannels.finish.publish({ stream, headers, flags });
    stream.emit(request ? 'response' : 'push', headers, flags, raw);
  }

  protected override onOrigins(origins: string[]): void {
    if (!this.encrypted) return;
    const known = this.origins();
    for (const origin of origins) known.add(origin);
    if (known.size > this.limits.maxOriginSetSize) this.destroy(ERR_HTTP2_TOO_MANY_ORIGINS());
    else this.session.emit('origin', origins);
  }
}

function checkRequestOptions(options: RequestOptions): void {
  const { parent = 0, weight } = options;
  checkNumber(parent, 'options.parent', 0);
  if (weight !== undefined) warnOfWeight();
  for (const name of ['exclusive', 'silent', 'endStream'] as const) {
    if (options[name] !== undefined) checkBoolean(options[name], `options.${name}`);
  }
  checkAbortSignal(options.signal, 'options.signal');
}

function abortWith(signal: AbortSignal, stream: ClientHttp2Stream): void {
  const abort = () => stream[kExchange].inOwnContext(() => stream.destroy(abortErrorOf(signal)));
  if (signal.aborted) {
    abort();
    return;
  }
  const listening = addAbortListener(signal, abort);
  stream.once('close', () => listening[Symbol.dispose]());
}

export class ClientHttp2Session extends Http2Session {
  declare [kConnection]: Http2ClientConnection;
  readonly #scheme: string;
  readonly #authority: string;

  constructor(options: SessionOptions, socket: Socket, scheme: string, authority: string) {
    super();
    this.#scheme = scheme;
    this.#authority = authority;
    this[kConnection] = new Http2ClientConnection(this, false, options, socket);
    this[kConnection].start(socket);
  }

  request(given?: Headers | RawHeaders, options?: RequestOptions): ClientHttp2Stream {
    const connection = this[kConnection];
    const block = new HeaderBlock(given);
    const { headers } = block;
    checkOptional(options, 'options');
    this.#addDefaults(headers);
    if (options) checkRequestOptions(options);
    const fields = block.encode(REQUEST_PSEUDO, connection.strictFields);
    const end = options?.endStream ?? BODILESS_METHODS.includes(headers[':method']);

    const stream = new ClientHttp2Stream(connection);
    const exchange = stream[kExchange];
    exchange.sentHeaders = headers;
    exchange.headRequest = headers[':method'] === 'HEAD';
    if (clientChannels.created.hasSubscribers) clientChannels.created.publish({ stream, headers });
    if (end) {
      exchange.finishWithHeaders();
    } else {
      if (options?.waitForTrailers) exchange.planTrailers();
      if (connection.connecting) {
        // What is written meanwhile leaves as one frame.
        stream.cork();
        stream.once('ready', stream.uncork);
      }
    }
    if (options?.signal) abortWith(options.signal, stream);
    if (!stream.destroyed) connection.submit(exchange, fields, end);
    return stream;
  }

  #addDefaults(headers: Headers): void {
    headers[':method'] ??= 'GET';
    if (headers[':method'] === 'CONNECT' && headers[':protocol'] === undefined) {
      if (headers[':authority'] === undefined) throw ERR_HTTP2_CONNECT_AUTHORITY();
      if (headers[':scheme'] !== undefined) throw ERR_HTTP2_CONNECT_SCHEME();
      if (headers[':path'] !== undefined) throw ERR_HTTP2_CONNECT_PATH();
      return;
    }
    if (headers.host === undefined) headers[':authority'] ??= this.#authority;
    headers[':scheme'] ??= this.#scheme;
    headers[':path'] ??= '/';
  }
}
