// Which event a request becomes, or which answer it gets without one.

import { HeadFlag } from '../../../native/http';
import type { IncomingMessage } from '../incoming-message';
import { kState } from '../symbols';
import type { ServerConnection } from './connection';
import type { ServerResponse } from './response';
import type { HttpServer } from './server';

const HTTP_1_1 = 0x11;

export function dispatchRequest(
  connection: ServerConnection,
  request: IncomingMessage,
  response: ServerResponse,
  flags: number,
): void {
  const { server, requestCount } = connection;
  if (server[kState].optimizeEmptyRequests) skipEmptyBody(request);
  if ((flags & HeadFlag.Version) !== HTTP_1_1) {
    server.emit('request', request, response);
    return;
  }
  const limit = server.maxRequestsPerSocket;
  if (limit > 0) response.maxRequestsOnConnectionReached = requestCount >= limit;

  if (!(flags & HeadFlag.HasHost) && server.requireHostHeader) {
    connection.refused = true;
    response.writeHead(400, ['Connection', 'close']).end();
  } else if (limit > 0 && requestCount > limit) {
    server.emit('dropRequest', request, connection.socket);
    response.writeHead(503).end();
  } else if (flags & HeadFlag.HasExpect) {
    meetExpectation(server, request, response);
  } else {
    server.emit('request', request, response);
  }
}

/** The connection stays open if it can, since a new one would add to the load. Any body is read and dropped. */
export function shedRequest(connection: ServerConnection, response: ServerResponse, flags: number): void {
  // What the client sends next may or may not be a request.
  if (flags & (HeadFlag.HasExpect | HeadFlag.Upgrade)) {
    connection.refused = true;
    response.shouldKeepAlive = false;
  }
  response.writeHead(503, ['Retry-After', '1', 'Content-Length', '0']).end();
}

function skipEmptyBody(request: IncomingMessage): void {
  const { headers } = request;
  if (headers['content-length'] !== undefined || headers['transfer-encoding'] !== undefined) return;
  request.complete = true;
  request._dump();
}

function meetExpectation(server: HttpServer, request: IncomingMessage, response: ServerResponse): void {
  if (!/\b100-continue\b/i.test(`${request.headers.expect}`)) {
    if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
    return;
  }
  response._expect_continue = true;
  if (server.emit('checkContinue', request, response)) return;
  response.writeContinue();
  server.emit('request', request, response);
}
