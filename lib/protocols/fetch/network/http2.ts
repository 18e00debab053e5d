// A connection whose server chose HTTP/2, and the streams that carry fetches on it.

import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import { enterContext, withoutContext } from '../../../core/loop/context';
import { setTimeout, type Timeout } from '../../../core/loop/timers';
import type { Transport } from '../../http/wire';
import { connect } from '../../http2/connect';
import { kExchange } from '../../http2/symbols';
import { concat } from '../body/bytes';
import { HeaderList } from '../header-list';
import { onSendHeaders } from './channels';
import { BodyTimeoutError, HeadersTimeoutError, socketError } from './errors';
import { type Carrier, FetchExchange } from './exchange';
import { fieldLines } from './outgoing';
import { Limit } from './transfer';
import { type Outlet, piecesOf, Upload } from './upload';

const REFUSED_STREAM = 7;
const CANCEL = 8;
const STREAM_WINDOW = 1 << 20;
const CONNECTION_WINDOW = 16 << 20;
/** What a server is taken to allow until it has said. */
const ASSUMED_STREAMS = 100;
/** RFC 9113, section 8.2.2. The others never get into a head. */
const CONNECTION_FIELDS = ['proxy-connection', 'http2-settings'];

function fieldsOf({ head }: FetchExchange): string[] {
  const fields = [':authority', head.host, ':method', head.method, ':path', head.path, ':scheme', 'https'];
  for (let i = 0; i < head.headers.length; i += 2) {
    const [key, value] = [head.headers[i].toLowerCase(), head.headers[i + 1]];
    if (key === 'te' ? value === 'trailers' : !CONNECTION_FIELDS.includes(key)) fields.push(key, value);
  }
  if (head.contentLength !== null) fields.push('content-length', `${head.contentLength}`);
  return fields;
}

class Http2Request implements Carrier, Outlet {
  private readonly stream: ClientHttp2Stream;
  private readonly silenceTimer: Timeout;
  private upload: Upload | undefined = undefined;
  private trailers: string[] = [];
  private isPaused = false;
  private isOver = false;

  constructor(
    private readonly connection: PooledSession,
    private readonly exchange: FetchExchange,
    private readonly mayBeStale: boolean,
    fields: string[],
  ) {
    this.stream = connection.session.request(fields, { endStream: exchange.body === undefined });
    this.silenceTimer = setTimeout(() => this.onSilence(), Limit.Silence).unref();
    this.listen('response', (headers: { ':status': number }, _flags: number, raw: string[]) =>
      this.onHead(headers[':status'], raw),
    );
    this.listen('trailers', (_headers: object, _flags: number, raw: string[]) => {
      this.trailers = raw;
    });
    this.listen('data', (chunk: Uint8Array) => this.onData(chunk));
    this.listen('drain', () => this.upload?.resume());
    this.listen('end', () => this.onEnd());
    this.listen('error', (error: Error) => this.lose(error));
    this.listen('close', () => this.lose());
  }

  sendBody(): void {
    const { exchange } = this;
    const pieces = exchange.body === undefined ? [] : piecesOf(exchange.body);
    if (pieces === undefined) {
      this.upload = new Upload(exchange, this);
      return;
    }
    for (const piece of pieces) this.stream.write(piece);
    if (exchange.body !== undefined) this.stream.end();
    for (const piece of pieces) exchange.onChunkSent(piece);
    exchange.onSent();
  }

  writeChunk(chunk: Uint8Array): boolean {
    this.silenceTimer.refresh();
    return this.stream.write(chunk);
  }

  endBody(): void {
    this.upload = undefined;
    this.stream.end();
  }

  resume(): void {
    if (!this.isPaused) return;
    this.silenceTimer.refresh();
    this.connection.countPaused(-1);
    this.isPaused = false;
    this.stream.resume();
  }

  drop(reason?: unknown): void {
    if (this.isOver) return;
    this.isOver = true;
    this.silenceTimer.close();
    this.upload?.cancel(reason);
    // Unlike close(), this does not first end the body, which would pass a part of it off as the whole.
    if (!this.stream.closed) this.stream.destroy(Object.assign(new Error('cancelled'), { name: 'AbortError' }));
    else this.stream.destroy();
    if (this.isPaused) this.connection.countPaused(-1);
    this.connection.onRequestOver();
  }

  private listen<Args extends unknown[]>(event: string, listener: (...args: Args) => void): void {
    this.stream.on(event, (...args) => {
      if (this.isOver) return;
      const outer = this.exchange.enter();
      listener(...(args as Args));
      enterContext(outer);
    });
  }

  private onHead(status: number, raw: string[]): void {
    const fields = raw.filter((_, i) => !raw[i - (i % 2)].startsWith(':'));
    const headers = new HeaderList();
    for (let i = 0; i < fields.length; i += 2) headers.appendReceived(fields[i], fields[i + 1]);
    this.silenceTimer.refresh();
    this.exchange.onHead(status, '', headers, FetchExchange.isTraced ? fields : undefined);
  }

  private onData(chunk: Uint8Array): void {
    const { buffer } = chunk;
    const bytes = chunk.length === buffer.byteLength ? new Uint8Array(buffer as ArrayBuffer) : concat([chunk]);
    this.silenceTimer.refresh();
    if (this.exchange.onData(bytes, false) || this.isOver || this.isPaused) return;
    this.isPaused = true;
    this.connection.countPaused(1);
    this.stream.pause();
  }

  private onEnd(): void {
    const { receivedEnd } = Reflect.get(this.stream, kExchange);
    if (!receivedEnd || !this.exchange.hasResponse) {
      // An error may follow, which says more.
      this.stream.destroy();
      return;
    }
    this.drop();
    this.exchange.onEnd(true, FetchExchange.isTraced ? this.trailers : undefined);
  }

  private onSilence(): void {
    const { exchange } = this;
    if (!this.isPaused) exchange.fail(exchange.hasResponse ? new BodyTimeoutError() : new HeadersTimeoutError());
  }

  private lose(error = socketError('other side closed', this.connection.socket)): void {
    const { exchange, stream } = this;
    const wasStale =
      this.mayBeStale && exchange.head.idempotent && (stream.rstCode === CANCEL || !this.connection.isOpen);
    if (stream.rstCode === REFUSED_STREAM || wasStale) exchange.repeatOrFail(error);
    else exchange.fail(error);
  }
}

export class PooledSession {
  readonly session: ClientHttp2Session;
  private requests = 0;
  private pausedRequests = 0;
  private isReused = false;
  /** Undefined until the server has said. */
  private streamLimit: number | undefined = undefined;
  private idleTimer: Timeout | undefined = undefined;

  constructor(
    origin: string,
    readonly socket: Transport,
    onClose: () => void,
  ) {
    const settings = { enablePush: false, initialWindowSize: STREAM_WINDOW };
    const options = { settings, strictSingleValueFields: false, createConnection: () => socket as never };
    this.session = connect(origin, options) as unknown as ClientHttp2Session;
    // Each stream reports an error of the session.
    this.session.on('error', () => {}).on('close', onClose);
    this.session.on('connect', () => this.session.destroyed || this.session.setLocalWindowSize(CONNECTION_WINDOW));
    this.session.on('remoteSettings', ({ maxConcurrentStreams = ASSUMED_STREAMS }) => {
      this.streamLimit = maxConcurrentStreams;
    });
  }

  get isOpen(): boolean {
    return !this.session.closed && !this.session.destroyed;
  }

  hasRoomFor({ isRepeatable }: FetchExchange): boolean {
    // A request that cannot be sent again must not be refused for a wrong guess.
    return this.isOpen && this.requests < (this.streamLimit ?? (isRepeatable ? ASSUMED_STREAMS : 1));
  }

  send(exchange: FetchExchange): void {
    const fields = fieldsOf(exchange);
    const request = new Http2Request(this, exchange, this.isReused, fields);
    this.requests++;
    this.updateReference();
    exchange.carrier = request;
    this.isReused = true;
    if (onSendHeaders.hasSubscribers) exchange.onSending(this.socket, fieldLines(fields));
    if (exchange.carrier === request) request.sendBody();
  }

  countPaused(change: 1 | -1): void {
    this.pausedRequests += change;
    this.updateReference();
  }

  /** A body that nobody reads does not keep the process alive. */
  private updateReference(): void {
    if (!this.session.destroyed) this.session[this.requests > this.pausedRequests ? 'ref' : 'unref']();
  }

  onRequestOver(): void {
    this.requests--;
    this.updateReference();
    if (this.requests > 0 || this.session.destroyed) return;
    withoutContext(() => {
      this.idleTimer = this.idleTimer?.refresh() ?? setTimeout(() => this.closeIfIdle(), Limit.Idle).unref();
    });
  }

  private closeIfIdle(): void {
    if (this.requests === 0) this.session.destroy();
  }
}
