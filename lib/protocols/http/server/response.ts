import { callableClass } from '../../../core/classes/callable';
import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { inspectValue } from '../../../core/errors/describe';
import { checkInteger, checkObject } from '../../../core/errors/validate';
import { nextTick } from '../../../core/loop/ticks';
import { onServerResponseCreated } from '../channels';
import {
  ERR_HTTP_HEADERS_SENT,
  ERR_HTTP_INVALID_STATUS_CODE,
  ERR_HTTP_SOCKET_ASSIGNED,
  ERR_INVALID_CHAR,
} from '../errors';
import { fieldLines, forEachGiven, type GivenHeaders, storeHead } from '../head';
import type { IncomingMessage } from '../incoming-message';
import { linkHeader } from '../link-header';
import { type FieldValue, flat, isFieldText } from '../outgoing-fields';
import { OutgoingMessage, type OutgoingOptions } from '../outgoing-message';
import { attachWire, output, type WriteCallback } from '../output';
import { STATUS_CODES } from '../status-codes';
import { kFields, kOwner, kWire } from '../symbols';
import { type Transport, Wire } from '../wire';
import type { ServerConnection } from './connection';

const statusLines = new Map<number, { reason: string; line: string }>();

function statusLine(status: number, reason: string): string {
  const known = statusLines.get(status);
  if (known?.reason === reason) return known.line;
  const text = `${reason}`;
  if (!isFieldText(text)) throw ERR_INVALID_CHAR('statusMessage');
  const line = flat(`HTTP/1.1 ${status} `, text, '\r\n');
  statusLines.set(status, { reason: text, line });
  return line;
}

// What writeHead() is given replaces what was set, though a list may repeat a name.
function mergeGiven(response: ServerResponseMembers, given: GivenHeaders): void {
  const repeats = Array.isArray(given);
  if (repeats) forEachGiven(given, (name) => response.removeHeader(name as string));
  forEachGiven(given, (name, value) => {
    if (name) response[repeats ? 'appendHeader' : 'setHeader'](name as string, value as FieldValue);
  });
}

export function emitClose(response: ServerResponse): void {
  if (response._closed) return;
  response.destroyed = true;
  response._closed = true;
  response.emit('close');
}

function closeResponseOf(this: Transport): void {
  if (this._httpMessage) emitClose(this._httpMessage as ServerResponse);
}

class ServerResponseMembers extends OutgoingMessage {
  declare [kOwner]: ServerConnection | undefined;
  declare req: IncomingMessage;
  declare statusCode: number;
  declare statusMessage: string | undefined;
  declare _sent100: boolean;
  declare _expect_continue: boolean;

  override _implicitHeader(): void {
    this.writeHead(this.statusCode);
  }

  writeHead(statusCode: number, reason?: string | GivenHeaders, headers?: GivenHeaders): this {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('write');
    const status = statusCode | 0;
    if (status < 100 || status > 999) {
      throw ERR_HTTP_INVALID_STATUS_CODE(typeof statusCode === 'string' ? statusCode : inspectValue(statusCode));
    }
    let given = headers ?? undefined;
    if (typeof reason === 'string') this.statusMessage = reason;
    else given ??= reason ?? undefined;
    if (typeof reason !== 'string') this.statusMessage ||= STATUS_CODES[status] ?? 'unknown';
    this.statusCode = status;
    if (given !== undefined && this[kFields] !== undefined) {
      mergeGiven(this, given);
      given = undefined;
    }

    if (status < 200 || status === 204 || status === 304) this._hasBody = false;
    // The client may or may not send the body that it was not asked for, so what comes next is unknown.
    if (this._expect_continue && !this._sent100) this.shouldKeepAlive = false;
    const server = this[kOwner]?.server;
    const line = statusLine(status, this.statusMessage as string);
    storeHead(this, line, given, server?.keepAliveTimeout ?? 0, server?.maxRequestsPerSocket ?? 0);
    return this;
  }

  override destroy(error?: Error): this {
    // One that waits behind other responses ends the connection only in its turn, but is itself over now.
    if (this[kOwner] && !this[kWire]) nextTick(emitClose, this);
    return super.destroy(error);
  }

  writeInformation(status: number, headers?: GivenHeaders, callback?: WriteCallback): void {
    if (this._header) throw ERR_HTTP_HEADERS_SENT('write');
    checkInteger(status, 'statusCode', 100, 199);
    if (status === 101) throw ERR_HTTP_INVALID_STATUS_CODE(`${status}`);
    sendInformation(this, status, headers, callback);
  }

  writeContinue(callback?: WriteCallback): void {
    sendInformation(this, 100, undefined, callback);
  }

  writeProcessing(callback?: WriteCallback): void {
    sendInformation(this, 102, undefined, callback);
  }

  writeEarlyHints(hints: Record<string, unknown>, callback?: WriteCallback): void {
    checkObject(hints, 'hints');
    const { link, ...others } = hints;
    const Link = link === null || link === undefined ? '' : linkHeader(link);
    if (Link !== '') sendInformation(this, 103, { Link, ...others }, callback);
  }

  /** For a response that no server made. */
  assignSocket(socket: Transport): void {
    if (socket._httpMessage) throw ERR_HTTP_SOCKET_ASSIGNED();
    socket._httpMessage = this;
    socket.on('close', closeResponseOf);
    attachWire(this, new Wire(socket));
    this.emit('socket', socket);
  }

  detachSocket(socket: Transport): void {
    if (socket._httpMessage !== this) throw ERR_INVALID_ARG_VALUE('socket', socket, 'is not assigned to this response');
    socket.removeListener('close', closeResponseOf);
    socket._httpMessage = null;
    this[kWire] = undefined;
  }
}

function sendInformation(
  response: ServerResponseMembers,
  status: number,
  headers?: GivenHeaders | null,
  callback?: WriteCallback,
): void {
  const head = `${statusLine(status, STATUS_CODES[status] ?? 'unknown')}${fieldLines(headers ?? {})}\r\n`;
  if (status === 100) response._sent100 = true;
  output(response, head, '', '', false, callback);
}

export type ServerResponse = ServerResponseMembers;
export const ServerResponse = callableClass(function ServerResponse(
  this: ServerResponseMembers,
  request: IncomingMessage,
  options?: OutgoingOptions,
) {
  OutgoingMessage.call(this, options);
  this.req = request;
  this.statusCode = 200;
  this.statusMessage = undefined;
  this.sendDate = true;
  if (request.method === 'HEAD') this._hasBody = false;
  if ((request.httpVersionMajor as number) < 1 || (request.httpVersionMinor as number) < 1) {
    this.useChunkedEncodingByDefault = /\bchunked\b/i.test(`${request.headers?.te}`);
    this.shouldKeepAlive = false;
  }
  if (onServerResponseCreated.hasSubscribers && !(this instanceof Refusal))
    onServerResponseCreated.publish({ request, response: this });
}, ServerResponseMembers);

Object.assign(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,
  _sent100: false,
  _expect_continue: false,
});

/** The answer to a request that is shed. The application hears nothing of it. */
export class Refusal extends ServerResponse {}
