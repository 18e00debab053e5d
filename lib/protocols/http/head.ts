// Writes the head of an outgoing message, and decides how its body is framed and whether the connection
// outlives it (RFC 9112, sections 6 and 9).

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { lazy } from '../../core/library/lazy';
import { currentDate } from './date';
import { ERR_HTTP_TRAILER_INVALID } from './errors';
import { type FieldName, fieldName, flat, Role } from './outgoing-fields';
import type { OutgoingMessage } from './outgoing-message';
import { kFields, kFlags, kRare } from './symbols';

/** An object, a flat list of names and values, or a list of pairs. */
export type GivenHeaders = Record<string, unknown> | readonly unknown[];

const CLOSE = /(?:^|\W)close(?:$|\W)/i;
const CHUNKED = /(?:^|\W)chunked(?:$|\W)/i;
const contentLength = lazy(() => fieldName('Content-Length'));

let lastKeepAlive = { timeout: 0, limit: 0, lines: 'Connection: keep-alive\r\n' };

function keepAliveLines(timeout: number, limit: number): string {
  if (timeout !== lastKeepAlive.timeout || limit !== lastKeepAlive.limit) {
    const hint = `Keep-Alive: timeout=${Math.floor(timeout / 1000)}${limit > 0 ? `, max=${limit}` : ''}\r\n`;

    lastKeepAlive = { timeout, limit, lines: flat('Connection: keep-alive\r\n', timeout ? hint : '') };
  }
  return lastKeepAlive.lines;
}

/** Calls `visit` with each name and value. */
export function forEachGiven(headers: GivenHeaders, visit: (name: unknown, value: unknown) => void): void {
  if (!Array.isArray(headers)) {
    for (const name in headers) {
      if (Object.hasOwn(headers, name)) visit(name, (headers as Record<string, unknown>)[name]);
    }
  } else if (Array.isArray(headers[0])) {
    for (const [name, value] of headers) visit(name, value);
  } else {
    if (headers.length % 2 !== 0) throw ERR_INVALID_ARG_VALUE('headers', headers);
    for (let i = 0; i < headers.length; i += 2) visit(headers[i], headers[i + 1]);
  }
}

/** The lines for trailers and informational responses, which change nothing about the message. */
export function fieldLines(given: GivenHeaders, joined?: Set<string>): string {
  let text = '';
  forEachGiven(given, (givenName, value) => {
    const name = fieldName(givenName);
    const values = [value].flat();
    for (const each of joined?.has(name.key) ? [values.join('; ')] : values) text += name.line(each);
  });
  return text;
}

class HeadWriter {
  /** The roles of the fields so far. */
  roles = Role.None;

  constructor(
    readonly message: OutgoingMessage,
    public text: string,
  ) {}

  add(name: FieldName, value: unknown): void {
    if (!Array.isArray(value)) this.addOne(name, value);
    else if (name.key === 'cookie' || this.message[kRare]?.uniqueHeaders?.has(name.key))
      this.addOne(name, value.join('; '));
    else for (const each of value) this.addOne(name, each);
  }

  private addOne(name: FieldName, value: unknown): void {
    this.text += name.line(value);
    if (name.role === Role.None) return;
    this.roles |= name.role;
    const { message } = this;
    if (name.role === Role.ContentLength) {
      message._contentLength = Number(value);
    } else if (name.role === Role.TransferEncoding) {
      message.chunkedEncoding ||= CHUNKED.test(`${value}`);
    } else if (name.role === Role.Connection) {
      if (CLOSE.test(`${value}`)) message._last = true;
      else message.shouldKeepAlive = true;
    }
  }

  /** Adds the fields that the script left out, and the empty line. */
  complete(keepAliveTimeout: number, requestLimit: number): string {
    const { message, roles } = this;
    if (message.sendDate && !(roles & Role.Date)) this.text += currentDate().line;
    // A client would not expect the last chunk, and would take it for the next response.
    if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
      message.chunkedEncoding = message.shouldKeepAlive = false;
    }
    if (!(roles & Role.Connection)) this.addConnection(roles & Role.KeepAlive ? 0 : keepAliveTimeout, requestLimit);
    if (!(roles & (Role.ContentLength | Role.TransferEncoding)) && message._hasBody) this.addFraming();
    if (roles & Role.Trailer && !message.chunkedEncoding) throw ERR_HTTP_TRAILER_INVALID();
    return `${this.text}\r\n`;
  }

  private addConnection(timeout: number, requestLimit: number): void {
    const { message } = this;
    if (message[kFlags] & Role.Connection) {
      message._last = !message.shouldKeepAlive;
      return;
    }
    const hasKnownEnd = this.roles & Role.ContentLength || message.useChunkedEncodingByDefault || message.agent;
    message._last ||= !(message.shouldKeepAlive && hasKnownEnd);
    const saysClose = message._last || message.maxRequestsOnConnectionReached;
    this.text += saysClose ? 'Connection: close\r\n' : keepAliveLines(timeout, requestLimit);
  }

  private addFraming(): void {
    const { message } = this;
    const removed = message[kFlags];
    const canCount = !(this.roles & Role.Trailer) && !(removed & Role.ContentLength);
    if (message.useChunkedEncodingByDefault && canCount && typeof message._contentLength === 'number') {
      this.text += contentLength().line(message._contentLength);
    } else if (message.useChunkedEncodingByDefault && !(removed & Role.TransferEncoding)) {
      this.text += 'Transfer-Encoding: chunked\r\n';
      message.chunkedEncoding = true;
    } else {
      message._last = true;
    }
  }
}

/** Makes `message._header` from `given`, or else from the fields that were set on it. */
export function storeHead(
  message: OutgoingMessage,
  startLine: string,
  given: GivenHeaders | undefined,
  keepAliveTimeout: number,
  requestLimit: number,
): void {
  const head = new HeadWriter(message, startLine);
  const list = message[kFields];
  if (given !== undefined) forEachGiven(given, (name, value) => head.add(fieldName(name), value));
  else if (list !== undefined) for (const { name, value } of list.fields) head.add(name, value);
  message._header = head.complete(keepAliveTimeout, requestLimit);
  // The peer must see the head before it will ask for the body.
  if (head.roles & Role.Expect) message.flushHeaders();
}
