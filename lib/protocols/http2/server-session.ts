import { Buffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { type AnyFunction, checkString } from '../../core/errors/validate';
import type { EventEmitter } from '../../core/events/emitter';
import { runInScope } from '../../core/loop/execution';
import { URL } from '../../core/url/url';
import { type DrainableSession, kDrainable } from '../../io/net/drain';
import { StreamHandle } from '../../io/net/stream-handle';
import * as native from '../../native/http2';
import { unreadBytes } from '../../native/socket';
import { ERR_INVALID_CHAR } from '../http/errors';
import { isFieldText } from '../http/outgoing-fields';
import type { Socket } from './carrier';
import { END_STREAM, Http2Connection } from './connection';
import {
  ERR_HTTP2_ALTSVC_INVALID_ORIGIN,
  ERR_HTTP2_ALTSVC_LENGTH,
  ERR_HTTP2_INVALID_ORIGIN,
  ERR_HTTP2_ORIGIN_LENGTH,
} from './errors';
import type { Headers } from './fields';
import { checkOptions, type SessionOptions } from './options';
import { openServerStream, ServerHttp2Stream } from './server-stream';
import { Http2Session, live } from './session';
import { kConnection, kExchange } from './symbols';

export type Origin = string | { origin: string };

/** The smallest frame that a peer must take, less the two bytes of a length. */
const MAX_EXTENSION_SIZE = 16382;

class Http2ServerConnection extends Http2Connection implements DrainableSession {
  get unreadBytes(): number {
    const handle = this.socket?._handle;
    return handle instanceof StreamHandle ? unreadBytes(handle.fd) : 0;
  }

  shutDown(): void {
    if (this.closed || this.destroyed || this.connecting) return;
    native.announceShutdown(this.link);
    // Or nghttp2 would send the ping first, and its answer would not show that the client has seen the GOAWAY.
    native.flush(this.link);
    if (!this.destroyed) this.control.probe(() => this.close());
  }

  protected onNewStream(id: number, headers: Headers, flags: number, raw: string[]): void {
    const stream = new ServerHttp2Stream(this);
    openServerStream(stream, id, headers, (flags & END_STREAM) !== 0);
    const { session } = this;
    runInScope(stream[kExchange].scope, session.emit as AnyFunction, session, ['stream', stream, headers, flags, raw]);
  }
}

/** Undefined for one that is opaque. */
function serialize(given: Origin, name: string): string | undefined {
  const origin: unknown = typeof given === 'string' ? new URL(given).origin : (given?.origin ?? given);
  if (typeof origin !== 'string') throw ERR_INVALID_ARG_TYPE(name, ['string', 'URL', 'object'], given);
  return origin === 'null' || origin === '' || !isFieldText(origin) ? undefined : origin;
}

export class ServerHttp2Session extends Http2Session {
  readonly #server: EventEmitter | undefined;

  constructor(options: SessionOptions, socket: Socket, server?: EventEmitter) {
    super();
    this.#server = server;
    this[kConnection] = new Http2ServerConnection(this, true, options, socket);
    this[kConnection].start(socket);
  }

  get server(): EventEmitter | undefined {
    return this.#server;
  }

  get [kDrainable](): DrainableSession {
    return this[kConnection] as Http2ServerConnection;
  }

  altsvc(alt: string, originOrStream: Origin | number): void {
    const connection = live(this);
    checkString(alt, 'alt');
    if (!isFieldText(alt)) throw ERR_INVALID_CHAR('alt');
    const stream = typeof originOrStream === 'number' ? originOrStream : 0;
    const origin = typeof originOrStream === 'number' ? '' : serialize(originOrStream, 'originOrStream');
    if (origin === undefined) throw ERR_HTTP2_ALTSVC_INVALID_ORIGIN();
    if (origin === '' && (stream >>> 0 !== stream || stream === 0))
      throw ERR_OUT_OF_RANGE('originOrStream', `> 0 && < ${2 ** 32}`, stream);
    if (alt.length + origin.length > MAX_EXTENSION_SIZE) throw ERR_HTTP2_ALTSVC_LENGTH();
    connection.submitted(
      native.altsvc(connection.link, stream | 0, Buffer.from(origin, 'latin1'), Buffer.from(alt, 'latin1')),
    );
  }

  origin(...origins: Origin[]): void {
    const connection = live(this);
    if (origins.length === 0) return;
    let lines = '';
    for (const given of origins) {
      const origin = serialize(given, 'origin');
      if (origin === undefined) throw ERR_HTTP2_INVALID_ORIGIN();
      lines += `${origin}\n`;
    }
    if (lines.length + origins.length - 2 > MAX_EXTENSION_SIZE) throw ERR_HTTP2_ORIGIN_LENGTH();
    connection.submitted(native.origins(connection.link, lines));
  }
}

export function performServerHandshake(socket: Socket, options: SessionOptions = {}): ServerHttp2Session {
  checkOptions(options);
  return new ServerHttp2Session({ ...options }, socket);
}
