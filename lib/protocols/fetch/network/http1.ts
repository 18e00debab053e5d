// A connection that carries fetches over HTTP/1.1, one at a time. Its reader and timers last as long as it does.

import { Buffer } from '../../../core/buffer/buffer';
import { enterContext, withoutContext } from '../../../core/loop/context';
import { setTimeout, type Timeout } from '../../../core/loop/timers';
import { readsPlainly } from '../../../io/net/socket';
import { joinChunks } from '../../../native/fetch';
import * as native from '../../../native/http';
import { HeadFlag, ReaderEvent, Strictness } from '../../../native/http';
import { close, type ResourceId } from '../../../native/resource';
import { keepAliveHint } from '../../http/client/pool';
import type { HttpProxy } from '../../http/client/proxy';
import { findPacked, unpackRaw } from '../../http/incoming-fields';
import { defaultMaxHeaderSize } from '../../http/settings';
import { nativeStreamOf, type Transport } from '../../http/wire';
import { HeaderList } from '../header-list';
import { onSendHeaders } from './channels';
import { BodyTimeoutError, HeadersTimeoutError, parserError, ResponseLengthError, socketError } from './errors';
import { type Carrier, FetchExchange } from './exchange';
import { fieldLines } from './outgoing';
import type { Pool } from './pool';
import { Limit } from './transfer';
import { type Outlet, piecesOf, Upload } from './upload';

const BEYOND_ASCII = /[\x80-\xff]/;
/** Up to this length, a text is copied to go out in one write with its head. */
const LONGEST_JOINED = 16 * 1024;

export class Http1Connection implements Carrier, Outlet {
  destroyed = false;
  private exchange: FetchExchange | undefined = undefined;
  private upload: Upload | undefined = undefined;
  private reader: ResourceId = 0;
  /** The reader takes bytes straight from the native stream, and not from 'data' events. */
  private readonly isAttached: boolean;
  private isReused = false;
  private isPaused = false;
  private isEnding = false;
  /** A stream's head waits for its first chunk, so that an empty one needs no chunks. */
  private owesHead = false;
  private hasHeardBack = false;
  /** Of the response under way. */
  private flags = 0;
  private fields = '';
  // Neither timer is stopped between requests: each looks at the state when it fires.
  private silenceTimer: Timeout | undefined = undefined;
  private idleTimer: Timeout | undefined = undefined;
  private idleHint: string | undefined = undefined;
  private idleLimit: number = Limit.Idle;

  constructor(
    private readonly pool: Pool,
    readonly origin: string,
    private readonly socket: Transport,
    /** The proxy that the socket leads to, if it is not a tunnel. */
    private readonly proxy: HttpProxy | undefined,
  ) {
    this.isAttached =
      nativeStreamOf(socket) !== 0 && socket.listenerCount('data') === 0 && readsPlainly(socket as never);
    this.openReader(false);
    if (!this.isAttached) socket.on('data', (chunk: Uint8Array) => this.destroyed || native.feed(this.reader, chunk));
    socket.on('drain', () => this.onDrain()).on('end', () => this.onEnd());
    socket.on('error', (error) => this.lose(error)).on('close', () => this.destroyed || this.lose(this.closedError()));
  }

  /** Whether nothing has come that would be taken for the next response. */
  get isQuiet(): boolean {
    return native.messageAge(this.reader) < 0 && !native.hasUnread(this.reader);
  }

  send(exchange: FetchExchange): void {
    const { head, body } = exchange;
    this.exchange = exchange;
    exchange.carrier = this;
    this.hasHeardBack = false;
    if (this.isReused) this.socket.ref();
    if (head.method === 'HEAD') this.openReader(true);
    this.silenceTimer = this.silenceTimer?.refresh() ?? this.startTimer(this.onSilence, Limit.Silence);

    const pieces = body === undefined ? undefined : piecesOf(body);
    if (body !== undefined && pieces === undefined) {
      this.owesHead = true;
      this.upload = new Upload(exchange, this);
      return;
    }
    this.writeWhole(this.headOf(exchange), pieces);
    if (pieces !== undefined) for (const piece of pieces) exchange.onChunkSent(piece);
    exchange.onSent();
  }

  private writeWhole(head: string, pieces: readonly (string | Uint8Array)[] | undefined): void {
    const { socket } = this;
    const text = pieces?.[0];
    if (pieces === undefined) {
      socket.write(head, 'latin1');
    } else if (typeof text === 'string' && text.length <= LONGEST_JOINED && !BEYOND_ASCII.test(head)) {
      socket.write(head + text);
    } else {
      socket.cork();
      socket.write(head, 'latin1');
      for (const piece of pieces) socket.write(piece);
      socket.uncork();
    }
  }

  private headOf(exchange: FetchExchange, isChunked = false): string {
    const { method, origin, path, host, reset, headers, contentLength } = exchange.head;
    const { proxy } = this;
    let text = `${method} ${proxy === undefined ? path : origin + path} HTTP/1.1\r\nhost: ${host}`;
    text += (reset ? '\r\nconnection: close\r\n' : '\r\nconnection: keep-alive\r\n') + fieldLines(headers);
    if (proxy !== undefined) text += fieldLines(Object.entries(proxy.headers).flat());
    if (onSendHeaders.hasSubscribers) exchange.onSending(this.socket, text);
    if (isChunked) return `${text}transfer-encoding: chunked\r\n\r\n`;
    return contentLength === null ? `${text}\r\n` : `${text}content-length: ${contentLength}\r\n\r\n`;
  }

  writeChunk(chunk: Uint8Array): boolean {
    const { socket } = this;
    const exchange = this.exchange as FetchExchange;
    const isChunked = exchange.head.contentLength === null;
    let before = this.owesHead ? this.headOf(exchange, isChunked) : '';
    this.owesHead = false;
    if (isChunked) before += `${chunk.length.toString(16)}\r\n`;
    this.silenceTimer?.refresh();
    socket.cork();
    if (before !== '') socket.write(before, 'latin1');
    socket.write(chunk);
    if (isChunked) socket.write('\r\n', 'latin1');
    socket.uncork();
    return socket.writableLength < socket.writableHighWaterMark;
  }

  endBody(): void {
    const exchange = this.exchange as FetchExchange;
    this.upload = undefined;
    if (this.owesHead) {
      exchange.head.contentLength = exchange.emptyLength;
      this.socket.write(this.headOf(exchange), 'latin1');
    } else if (exchange.head.contentLength === null) {
      this.socket.write('0\r\n\r\n', 'latin1');
    }
    this.owesHead = false;
  }

  resume(): void {
    if (!this.isPaused) return;
    this.silenceTimer?.refresh();
    this.setPaused(false);
  }

  drop(reason?: unknown): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.exchange = undefined;
    this.pool.forget(this);
    this.silenceTimer?.close();
    this.idleTimer?.close();
    close(this.reader);
    this.socket.destroy();
    this.upload?.cancel(reason);
  }

  private openReader(bodiless: boolean): void {
    if (this.reader !== 0) close(this.reader);
    withoutContext(() => {
      const listener = this.onReaderEvent.bind(this);
      this.reader = native.createReader(false, bodiless, defaultMaxHeaderSize(), Strictness.Strict, listener);
    });
    joinChunks(this.reader);
    if (this.isAttached) native.attach(this.reader, nativeStreamOf(this.socket));
  }

  private startTimer(onTime: (this: Http1Connection) => void, delay: number): Timeout {
    return withoutContext(() => setTimeout(onTime.bind(this), delay).unref());
  }

  private setPaused(paused: boolean): void {
    this.isPaused = paused;
    if (!this.isAttached) this.socket[paused ? 'pause' : 'resume']();
    native.setPaused(this.reader, paused);
  }

  private onReaderEvent(
    event: ReaderEvent,
    number: number,
    first: string | ArrayBuffer,
    second: string,
    bytes: ArrayBuffer | undefined,
  ): void {
    const { exchange } = this;
    // Whatever an idle connection receives is the answer to no request.
    if (exchange === undefined) {
      this.drop();
      return;
    }
    const outer = exchange.enter();
    this.hasHeardBack = true;
    if (event === ReaderEvent.Head) this.onHead(exchange, number, first as string, second, bytes);
    else if (event === ReaderEvent.Body) this.onBody(exchange, first as ArrayBuffer, number === 1);
    else if (event === ReaderEvent.End) this.complete(exchange, first as string);
    else exchange.fail(first === 'HPE_INVALID_EOF_STATE' ? this.cutOffError() : parserError(first as string, second));
    enterContext(outer);
  }

  private onHead(exchange: FetchExchange, flags: number, reason: string, fields: string, body?: ArrayBuffer): void {
    const status = flags >> HeadFlag.CodeShift;
    if (status < 200) {
      if (status === 101 || status < 100)
        exchange.fail(socketError(status < 100 ? 'bad response' : 'bad upgrade', this.socket));
      return;
    }
    this.flags = flags;
    this.fields = fields;
    const statusText = reason !== 'OK' && BEYOND_ASCII.test(reason) ? Buffer.from(reason, 'latin1').toString() : reason;
    const raw = FetchExchange.isTraced ? unpackRaw(fields) : undefined;
    exchange.onHead(status, statusText, new HeaderList(fields), raw, body !== undefined);
    if (this.destroyed) return;
    if (body !== undefined) this.onBody(exchange, body, true);
    else if (flags & HeadFlag.HasBody) this.silenceTimer?.refresh();
    else this.complete(exchange, '');
  }

  private onBody(exchange: FetchExchange, bytes: ArrayBuffer, isLast: boolean): void {
    const hasRoom = exchange.onData(new Uint8Array(bytes), isLast);
    if (this.destroyed) return;
    if (isLast) this.complete(exchange, '');
    else if (hasRoom || this.isEnding) this.silenceTimer?.refresh();
    else this.setPaused(true);
  }

  private complete(exchange: FetchExchange, trailers: string): void {
    const isSent = this.upload === undefined && this.socket.writableLength === 0;
    const isReusable = this.flags & HeadFlag.KeepAlive && isSent && !exchange.head.reset && !this.isEnding;
    if (isReusable) this.park();
    else this.drop();
    exchange.onEnd(!this.isEnding, FetchExchange.isTraced ? unpackRaw(trailers) : undefined);
  }

  private park(): void {
    const hint = findPacked(this.fields, 'keep-alive', ', ');
    this.fields = '';
    if (hint !== this.idleHint) {
      const granted = keepAliveHint(hint);
      this.idleHint = hint;
      this.idleLimit = granted === undefined ? Limit.Idle : Math.min(granted - Limit.IdleMargin, Limit.LongestIdle);
      this.idleTimer?.close();
      this.idleTimer = undefined;
    }
    if (this.idleLimit <= 0) {
      this.drop();
      return;
    }
    // Trailers can overtake a pause.
    if (this.isPaused) this.setPaused(false);
    this.exchange = undefined;
    this.isReused = true;
    this.idleTimer = this.idleTimer?.refresh() ?? this.startTimer(this.onIdle, this.idleLimit);
    this.socket.unref();
    this.pool.keep(this);
  }

  private onIdle(): void {
    if (this.exchange === undefined) this.drop();
  }

  private onSilence(): void {
    const { exchange } = this;
    if (exchange === undefined || this.isPaused) return;
    exchange.fail(exchange.hasResponse ? new BodyTimeoutError() : new HeadersTimeoutError());
  }

  private onDrain(): void {
    if (this.exchange === undefined) return;
    this.silenceTimer?.refresh();
    this.upload?.resume();
  }

  private onEnd(): void {
    if (this.destroyed) return;
    this.isEnding = true;
    native.finish(this.reader);
    if (!this.destroyed) this.lose(this.closedError());
  }

  private closedError(): Error {
    return socketError('other side closed', this.socket);
  }

  private cutOffError(): Error {
    const isSized = findPacked(this.fields, 'content-length', ', ') !== undefined;
    return isSized && !(this.flags & HeadFlag.KeepAlive) ? new ResponseLengthError() : this.closedError();
  }

  private lose(error: Error): void {
    const { exchange } = this;
    // The server may have closed the idle connection while the request was on its way.
    const mayRepeat = this.isReused && exchange?.head.idempotent && !this.hasHeardBack && this.isQuiet;
    if (exchange === undefined) this.drop();
    else if (mayRepeat) exchange.repeatOrFail(error);
    else exchange.fail(error);
  }
}
