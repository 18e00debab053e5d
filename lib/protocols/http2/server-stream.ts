import { checkFunction } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { nextTick } from '../../core/loop/ticks';
import * as native from '../../native/http2';
import { currentDate } from '../http/date';
import { serverChannels } from './channels';
import {
  ERR_HTTP2_HEADERS_AFTER_RESPOND,
  ERR_HTTP2_HEADERS_SENT,
  ERR_HTTP2_INVALID_INFO_STATUS,
  ERR_HTTP2_INVALID_STREAM,
  ERR_HTTP2_NESTED_PUSH,
  ERR_HTTP2_PUSH_DISABLED,
  ERR_HTTP2_STATUS_101,
  ERR_HTTP2_STATUS_INVALID,
  libraryError,
} from './errors';
import type { Chunk, Done, Exchange } from './exchange';
import { HeaderBlock, type Headers, type RawHeaders, REQUEST_PSEUDO, RESPONSE_PSEUDO } from './fields';
import { checkOptional } from './options';
import type { FileOptions } from './send-file';
import { Http2Stream, kSend, usable } from './stream';
import { kExchange } from './symbols';

export interface ResponseOptions {
  endStream?: boolean;
  waitForTrailers?: boolean;
  sendDate?: boolean;
}

type PushCallback = (error: Error | null, stream?: ServerHttp2Stream, headers?: Headers) => void;

const files = lazy(() => require(import('./send-file')));
const STREAM_CLOSED = -510;

export class ServerHttp2Stream extends Http2Stream {
  get pushAllowed(): boolean {
    const { connection } = this[kExchange];
    return !this.destroyed && !this.closed && !connection.closed && connection.control.remote.enablePush === true;
  }

  respond(headers?: Headers | RawHeaders, options?: ResponseOptions): void {
    const exchange = unanswered(this);
    checkOptional(options, 'options');
    sendResponse(exchange, responseBlock(headers, options), options);
  }

  respondWithFile(path: string, headers?: Headers, options?: FileOptions): void {
    files().respondWithFile(unanswered(this), path, headers, options);
  }

  respondWithFD(fd: unknown, headers?: Headers, options?: FileOptions): void {
    files().respondWithDescriptor(unanswered(this), fd, headers, options);
  }

  additionalHeaders(headers?: Headers): void {
    const exchange = usable(this);
    if (this.headersSent) throw ERR_HTTP2_HEADERS_AFTER_RESPOND();
    const block = new HeaderBlock(headers);
    if (block.headers[':status'] != null) {
      const status = Number(block.headers[':status']) | 0;
      if (status === 101) throw ERR_HTTP2_STATUS_101();
      if (status < 100 || status > 199) throw ERR_HTTP2_INVALID_INFO_STATUS(block.headers[':status']);
    }
    const { link, strictFields } = exchange.connection;
    const fields = block.encode(RESPONSE_PSEUDO, strictFields);
    exchange.sentInfoHeaders ??= [];
    exchange.sentInfoHeaders.push(block.headers);
    exchange.submitted(native.inform(link, exchange.id, fields));
  }

  pushStream(given?: Headers, second?: ResponseOptions | PushCallback, third?: PushCallback): void {
    const { id, connection, request = {} } = this[kExchange];
    if (!this.pushAllowed) throw ERR_HTTP2_PUSH_DISABLED();
    if (id % 2 === 0) throw ERR_HTTP2_NESTED_PUSH();
    const [options, callback] = typeof second === 'function' ? [undefined, second] : [second, third];
    checkFunction(callback, 'callback');
    checkOptional(options, 'options');
    const block = new HeaderBlock(given);
    const { headers } = block;
    headers[':method'] ??= 'GET';
    if (headers.host === undefined) headers[':authority'] ??= request[':authority'] ?? request.host;
    headers[':scheme'] ??= request[':scheme'];
    headers[':path'] ??= '/';

    const promised = native.promise(connection.link, id, block.encode(REQUEST_PSEUDO, connection.strictFields));
    if (promised < 0) {
      nextTick(callback, promised === STREAM_CLOSED ? ERR_HTTP2_INVALID_STREAM() : libraryError(promised));
      return;
    }
    connection.flushSoon();
    const pushed = new ServerHttp2Stream(connection);
    openServerStream(pushed, promised, headers, true);
    if (options?.endStream) pushed.end();
    nextTick(callback, null, pushed, headers);
  }

  [kSend](chunk: Chunk, done: Done): void {
    const exchange = this[kExchange];
    if (!this.headersSent && !exchange.closed) this.respond();
    exchange.write(chunk, done);
  }
}

export function openServerStream(stream: ServerHttp2Stream, id: number, headers: Headers, ended: boolean): void {
  const exchange = stream[kExchange];
  exchange.open(id);
  exchange.request = headers;
  exchange.answered = true;
  exchange.headRequest = headers[':method'] === 'HEAD';
  exchange.endAfterHeaders = ended;
  exchange.timing?.mark('timeToFirstHeader');
  if (ended) exchange.onPeerEnded();
  if (serverChannels.created.hasSubscribers) serverChannels.created.publish({ stream, headers });
  if (serverChannels.start.hasSubscribers) serverChannels.start.publish({ stream, headers });
}

function unanswered(stream: ServerHttp2Stream): Exchange {
  const exchange = usable(stream);
  if (exchange.sentHeaders) throw ERR_HTTP2_HEADERS_SENT();
  return exchange;
}

export function forbidsBody(status: unknown): boolean {
  return status === 204 || status === 205 || status === 304;
}

export function responseBlock(
  given: Headers | RawHeaders | undefined,
  options: ResponseOptions | undefined,
): HeaderBlock {
  const block = new HeaderBlock(given);
  const { headers } = block;
  const status = Number(headers[':status']) | 0 || 200;
  if (status < 200 || status > 599) throw ERR_HTTP2_STATUS_INVALID(headers[':status']);
  if (!Array.isArray(headers[':status']) || headers[':status'].length < 2) headers[':status'] = status;
  if (options?.sendDate !== false && !block.has('date')) headers.date = currentDate().value;
  return block;
}

export function sendResponse(exchange: Exchange, block: HeaderBlock, options: ResponseOptions | undefined): void {
  const { connection, stream } = exchange;
  const { headers } = block;
  const fields = block.encode(RESPONSE_PSEUDO, connection.strictFields);
  const end = Boolean(options?.endStream) || exchange.headRequest || forbidsBody(headers[':status']);
  exchange.sentHeaders = headers;
  if (options?.waitForTrailers && !end) exchange.planTrailers();
  exchange.submitted(native.respond(connection.link, exchange.id, fields, end));
  if (end) exchange.finishWithHeaders();
  if (serverChannels.finish.hasSubscribers) serverChannels.finish.publish({ stream, headers, flags: Number(end) });
}
