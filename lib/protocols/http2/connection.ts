// The protocol's side of an Http2Session: it owns the native link, routes its events, and ends it.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { errnoError, errorName } from '../../core/errors/system';
import type { AnyFunction } from '../../core/errors/validate';
import { enterContext } from '../../core/loop/context';
import { execution, openScope, runInScope } from '../../core/loop/execution';
import { setImmediate } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import { lastWriters } from '../../core/process/last-writes';
import { serving } from '../../core/process/serving';
import { ERR_SOCKET_CLOSED } from '../../io/net/errors';
import type { IdleTimer } from '../../io/net/timeout';
import * as native from '../../native/http2';
import { type Payload, SessionEvent } from '../../native/http2';
import { close as closeResource } from '../../native/resource';
import { isPressed } from '../../native/serve';
import { bind, carry, release, type Socket, startCarrying } from './carrier';
import { clientChannels, onTiming, serverChannels } from './channels';
import { ErrorCode } from './constants';
import { Control } from './control';
import {
  ERR_HTTP2_SESSION_ERROR,
  ERR_HTTP2_SOCKET_BOUND,
  ERR_HTTP2_TOO_MANY_INVALID_FRAMES,
  libraryError,
  streamCancelled,
} from './errors';
import type { Exchange } from './exchange';
import { decodeFields, type Headers } from './fields';
import { type Limits, limitsOf, type SessionOptions } from './options';
import type { Http2Session } from './session';
import { getPackedSettings } from './settings';
import { kConnection } from './symbols';
import { SessionTiming } from './timing';

export const END_STREAM = 1;
const NO_BYTES = new Uint8Array(0);

export abstract class Http2Connection {
  /** 0 once it is destroyed. */
  link: number;
  socket: Socket | undefined;
  connecting = true;
  closed = false;
  destroyed = false;
  encrypted: boolean | undefined;
  alpnProtocol: string | false | undefined;
  peerGoaway: { code: number; lastStream: number } | undefined;
  /** The error code that the session ended with, which its streams take. */
  failureCode = 0;
  private lastPeerStream = 0;
  private originSet: Set<string> | undefined;
  timer: IdleTimer | undefined;
  readonly timing = onTiming.hasSubscribers ? new SessionTiming() : undefined;
  private readonly scope = openScope('HTTP2SESSION');
  readonly control = new Control(this);
  readonly limits: Limits;
  readonly strictFields: boolean;
  readonly channels: typeof clientChannels;
  readonly exchanges = new Map<number, Exchange>();
  /** Requests made before the connection, each with what submits it. */
  protected readonly waiting = new Map<Exchange, () => void>();

  constructor(
    readonly session: Http2Session,
    readonly isServer: boolean,
    readonly options: SessionOptions,
    socket: Socket,
  ) {
    if (socket[kConnection]) throw ERR_HTTP2_SOCKET_BOUND();
    this.limits = limitsOf(options, isServer);
    this.strictFields = options.strictSingleValueFields !== false;
    this.channels = isServer ? serverChannels : clientChannels;
    const strictFieldWhitespaceValidation = options.strictFieldWhitespaceValidation !== false;
    this.link = native.create({ ...this.limits, isServer, strictFieldWhitespaceValidation }, this.onEvent.bind(this));
    this.socket = socket;
    bind(socket, this);
  }

  protected abstract onNewStream(id: number, headers: Headers, flags: number, raw: string[]): void;
  protected onResponse(_exchange: Exchange, _headers: Headers, _flags: number, _raw: string[]): void {}
  protected onOrigins(_origins: string[]): void {}

  /** Apart from the constructor, so that the session is whole before any event. */
  start(socket: Socket): void {
    try {
      this.control.sendSettings(getPackedSettings(this.options.settings));
    } catch (error) {
      nextTick(() => this.destroy(error as Error));
      return;
    }
    if (socket.destroyed) nextTick(() => this.onDisconnected());
    else if (this.isServer || !(socket.connecting || socket.secureConnecting)) this.onConnected(socket);
    else socket.once(socket.encrypted ? 'secureConnect' : 'connect', () => this.onConnected(socket));
  }

  private onConnected(socket: Socket): void {
    if (this.destroyed) return;
    this.connecting = false;
    this.encrypted = Boolean(socket.encrypted);
    this.alpnProtocol = socket.encrypted ? socket.alpnProtocol || false : 'h2c';
    // A script's own duplex must not be called after 'exit'.
    if (startCarrying(socket, this.link)) lastWriters.add(this);
    for (const [exchange, submit] of this.waiting) {
      this.waiting.delete(exchange);
      exchange.inOwnContext(submit);
    }
    this.flushSoon();
    nextTick(() => this.session.emit('connect', this.session, socket));
  }

  /** The origins that an encrypted connection may serve (RFC 8336). */
  origins(): Set<string> {
    if (this.originSet) return this.originSet;
    const { servername, remoteAddress = '', remotePort = 443 } = this.socket as Socket;
    const host = servername || (remoteAddress.includes(':') ? `[${remoteAddress}]` : remoteAddress);
    this.originSet = new Set([`https://${host}${remotePort === 443 ? '' : `:${remotePort}`}`]);
    return this.originSet;
  }

  add(exchange: Exchange): void {
    this.exchanges.set(exchange.id, exchange);
    exchange.timing = this.timing?.addStream(this.exchanges.size);
  }

  remove(exchange: Exchange): void {
    if (exchange.id === 0) this.waiting.delete(exchange);
    else this.exchanges.delete(exchange.id);
    // Not at once: frames that came with this stream's last are still to be handled.
    if (this.closed && !this.destroyed) setImmediate(() => this.endIfIdle());
  }

  /** Takes the result of a native call that queued a frame. */
  submitted(status: number): void {
    if (status < 0) this.destroy(libraryError(status));
    else this.flushSoon();
  }

  flushSoon(): void {
    this.timer?.touch();
    if (this.connecting || this.link === 0 || !native.needsFlush(this.link)) return;
    // One write a turn is cheapest, but under overload that would make every response late.
    if (serving.active && this.isServer && isPressed()) nextTick(flush, this);
    else setImmediate(flush, this);
  }

  writeBeforeExit(): void {
    const send = () => this.link !== 0 && carry(this.socket as Socket, native.takeOutput(this.link));
    send();
    for (const exchange of this.exchanges.values()) exchange.submitBacklog();
    send();
  }

  unsent(stream: number): number {
    return this.link === 0 ? 0 : native.unsent(this.link, stream);
  }

  goaway(code: number, lastStream = 0, data: ArrayBufferView = NO_BYTES): void {
    native.goaway(this.link, code >>> 0, lastStream | 0, data);
    this.flushSoon();
  }

  close(): void {
    if (this.closed || this.destroyed) return;
    this.closed = true;
    if (!this.connecting) this.goaway(ErrorCode.None);
    this.endIfIdle();
  }

  private endIfIdle(): void {
    if (this.exchanges.size === 0 && this.waiting.size === 0) this.destroy();
  }

  destroy(error?: Error, code: number = error ? ErrorCode.Internal : ErrorCode.None): void {
    const { link, socket, session } = this;
    if (this.destroyed || !socket) return;
    this.destroyed = true;
    lastWriters.delete(this);
    this.failureCode = this.peerGoaway?.code || code;
    this.timer?.stop();
    const gracefully = this.closed && !error && this.exchanges.size === 0;
    for (const exchange of this.waiting.keys())
      exchange.inOwnContext(() => exchange.stream.destroy(streamCancelled(error)));
    for (const exchange of this.exchanges.values()) exchange.inOwnContext(() => exchange.abandon(error));
    this.control.cancel();

    let last: Buffer | undefined;
    if (!this.connecting) {
      // nghttp2 would send the GOAWAY ahead of the data and resets that wait.
      const pending = new FastBuffer(native.takeOutput(link));
      if (!gracefully) native.goaway(link, code >>> 0, 0, NO_BYTES);
      last = Buffer.concat([pending, new FastBuffer(native.takeOutput(link))]);
    }
    this.timing?.report(link, this.isServer ? 'server' : 'client');
    closeResource(link);
    this.link = 0;
    this.socket = undefined;
    this.connecting = false;
    release(socket, last, gracefully, () => {
      if (error) session.emit('error', error);
      session.emit('close');
      execution.observer?.destroyed(this.scope);
    });
  }

  onDisconnected(): void {
    for (const exchange of this.exchanges.values()) exchange.inOwnContext(() => exchange.onDisconnected());
    this.closed = true;
    this.destroy(this.connecting ? ERR_SOCKET_CLOSED() : undefined, ErrorCode.None);
  }

  private onEvent(event: SessionEvent, id: number, code: number, detail: number, payload: Payload): void {
    this.timer?.touch();
    const exchange = event > SessionEvent.Closed ? undefined : this.exchanges.get(id);
    if (exchange === undefined) {
      runInScope(this.scope, this.onSessionEvent as AnyFunction, this, [event, id, code, detail, payload]);
      return;
    }
    enterContext(exchange.context);
    runInScope(exchange.scope, this.onStreamEvent as AnyFunction, this, [exchange, event, code, detail, payload]);
  }

  private onStreamEvent(exchange: Exchange, event: SessionEvent, code: number, detail: number, payload: Payload): void {
    exchange.timer?.touch();
    if (event === SessionEvent.Headers) this.onHeaders(exchange, code, detail, payload as string);
    else if (event === SessionEvent.Data) exchange.onData(payload as ArrayBuffer);
    else if (event === SessionEvent.End) exchange.onPeerEnded();
    else if (event === SessionEvent.Written) exchange.onWriteDone();
    else if (event === SessionEvent.EndWritten) exchange.onEndDone();
    else if (event === SessionEvent.Closed) exchange.onClosed(code);
    else if (event === SessionEvent.WantTrailers) exchange.onWantTrailers();
    else exchange.onAnsweredEarly();
  }

  private onUnknownHeaders(id: number, flags: number, sensitive: number, text: string, opens: boolean): void {
    // Anything else belongs to a stream that has been destroyed.
    if (!opens || id <= this.lastPeerStream) return;
    this.lastPeerStream = id;
    // The link admits a whole read's requests before the first of them has a response to count.
    if (this.closed || (this.isServer && this.unsent(0) > this.limits.maxSessionMemory)) {
      native.reset(this.link, id, ErrorCode.RefusedStream);
      return;
    }
    const { headers, raw } = decodeFields(text, sensitive);
    this.onNewStream(id, headers, flags, raw);
  }

  private onHeaders(exchange: Exchange, flags: number, sensitive: number, text: string): void {
    const { headers, raw } = decodeFields(text, sensitive);
    if (exchange.answered) exchange.stream.emit('trailers', headers, flags, raw);
    else this.onResponse(exchange, headers, flags, raw);
    if (flags & END_STREAM) exchange.onPeerEnded();
  }

  private onSessionEvent(event: SessionEvent, id: number, code: number, detail: number, payload: Payload): void {
    const text = payload as string;
    switch (event) {
      case SessionEvent.Headers:
        this.onUnknownHeaders(id, code, detail, text, this.isServer);
        break;
      case SessionEvent.PushPromise:
        this.onUnknownHeaders(id, code, detail, text, true);
        break;
      case SessionEvent.FrameError:
        this.onFrameError(id, detail, code);
        break;
      case SessionEvent.Settings:
        this.control.onSettings(code === 1, toBuffer(payload));
        break;
      case SessionEvent.Ping:
        this.control.onPing(code === 1, toBuffer(payload));
        break;
      case SessionEvent.Goaway:
        this.onGoaway(code, detail, payload ? toBuffer(payload) : undefined);
        break;
      case SessionEvent.AltSvc:
        this.session.emit('altsvc', text.slice(code), text.slice(0, code), id);
        break;
      case SessionEvent.Origin:
        this.onOrigins(text.split('\n').slice(0, -1));
        break;
      case SessionEvent.Fault:
        this.destroy(detail > 0 ? ERR_HTTP2_TOO_MANY_INVALID_FRAMES() : libraryError(detail));
        break;
      case SessionEvent.TooManyResets:
        this.close();
        break;
      case SessionEvent.Output:
        carry(this.socket as Socket, payload as ArrayBuffer);
        break;
      case SessionEvent.WriteFailed:
        // The peer has hung up, and its last frames, which may say why, are still to be read.
        if (!['EPIPE', 'ECONNRESET'].includes(errorName(detail))) this.destroy(errnoError(detail, 'write'));
        break;
      case SessionEvent.FlushWanted:
        this.flushSoon();
    }
  }

  private onFrameError(id: number, type: number, code: number): void {
    const exchange = this.exchanges.get(id);
    const report = () => {
      (exchange?.stream ?? this.session).emit('frameError', type, code, id);
      setImmediate(() => {
        exchange?.stream.close(code);
        this.close();
      });
    };
    if (exchange) exchange.inOwnContext(report);
    else report();
  }

  private onGoaway(code: number, lastStream: number, data: Buffer | undefined): void {
    this.peerGoaway = { code, lastStream };
    this.session.emit('goaway', code, lastStream, data);
    if (code === ErrorCode.None) this.close();
    else this.destroy(ERR_HTTP2_SESSION_ERROR(code), ErrorCode.None);
  }
}

function toBuffer(payload: Payload): Buffer {
  return payload ? new FastBuffer(payload as ArrayBuffer) : Buffer.alloc(0);
}

function flush({ link }: Http2Connection): void {
  if (link !== 0) native.flush(link);
}
