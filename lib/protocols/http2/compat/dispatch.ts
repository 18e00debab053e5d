import type { EventEmitter } from '../../../core/events/emitter';
import type { Headers } from '../fields';
import type { ServerHttp2Stream } from '../server-stream';
import { Http2ServerRequest } from './request';
import { Http2ServerResponse } from './response';

export interface CompatOptions {
  Http2ServerRequest?: typeof Http2ServerRequest;
  Http2ServerResponse?: typeof Http2ServerResponse;
}

export function dispatchRequest(
  server: EventEmitter,
  options: CompatOptions,
  stream: ServerHttp2Stream,
  headers: Headers,
  raw: string[],
): void {
  const request = new (options.Http2ServerRequest ?? Http2ServerRequest)(stream, headers, undefined, raw);
  const response = new (options.Http2ServerResponse ?? Http2ServerResponse)(stream);
  const { expect } = headers;
  if (headers[':method'] === 'CONNECT') {
    if (!server.emit('connect', request, response)) response.writeHead(405).end();
  } else if (expect === undefined) {
    server.emit('request', request, response);
  } else if (expect !== '100-continue') {
    if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
  } else if (!server.emit('checkContinue', request, response)) {
    response.writeContinue();
    server.emit('request', request, response);
  }
}
