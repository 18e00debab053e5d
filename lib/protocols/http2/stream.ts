// Http2Stream: the Duplex that both sides' streams share.

import { inspectValue } from '../../core/errors/describe';
import { checkFunction, checkUint32 } from '../../core/errors/validate';
import type { EventEmitter, Listener } from '../../core/events/emitter';
import { deprecate } from '../../core/util/deprecate';
import { IdleTimer } from '../../io/net/timeout';
import * as native from '../../native/http2';
import { Duplex } from '../../streams/node/duplex';
import type { BufferedWrite } from '../../streams/node/types';
import type { Http2Connection } from './connection';
import { ErrorCode } from './constants';
import { ERR_HTTP2_INVALID_STREAM, ERR_HTTP2_TRAILERS_ALREADY_SENT, ERR_HTTP2_TRAILERS_NOT_READY } from './errors';
import { type Chunk, type Done, Exchange, joinWrites, Trailers, toBytes } from './exchange';
import type { Headers } from './fields';
import { checkOptional } from './options';
import type { Http2Session } from './session';
import { kExchange, kInspect } from './symbols';

const DUPLEX_OPTIONS = { decodeStrings: false, autoDestroy: false };

/** `stream[kSend](chunk, done)`: passes one write to the exchange, once the headers are out. */
export const kSend = Symbol('send');

const warnOfPriority = deprecate(
  () => {},
  'http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113',
  'DEP0194',
);

export abstract class Http2Stream extends Duplex {
  declare readonly [kExchange]: Exchange;

  constructor(connection: Http2Connection) {
    super(DUPLEX_OPTIONS);
    this[kExchange] = new Exchange(this, connection);
  }

  abstract [kSend](chunk: Chunk, done: Done): void;

  get id(): number | undefined {
    return this[kExchange].id || undefined;
  }

  get pending(): boolean {
    return this[kExchange].id === 0;
  }

  get session(): Http2Session | undefined {
    return this.destroyed ? undefined : this[kExchange].connection.session;
  }

  get aborted(): boolean {
    return this[kExchange].aborted;
  }

  override get closed(): boolean {
    return this[kExchange].closed;
  }

  get rstCode(): number {
    return this[kExchange].rstCode;
  }

  get headRequest(): boolean {
    return this[kExchange].headRequest;
  }

  get endAfterHeaders(): boolean {
    return this[kExchange].endAfterHeaders;
  }

  get headersSent(): boolean {
    return this[kExchange].sentHeaders !== undefined;
  }

  get sentHeaders(): Headers | undefined {
    return this[kExchange].sentHeaders;
  }

  get sentInfoHeaders(): Headers[] | undefined {
    return this[kExchange].sentInfoHeaders;
  }

  get sentTrailers(): Headers | undefined {
    return this[kExchange].sentTrailers;
  }

  get bufferSize(): number {
    return this.writableLength;
  }

  get state(): object {
    const { id, connection } = this[kExchange];
    if (id === 0 || this.destroyed || connection.link === 0) return {};
    const [state, localClose, remoteClose, localWindowSize] = native.streamState(connection.link, id);
    return { state, weight: 16, sumDependencyWeight: 0, localClose, remoteClose, localWindowSize };
  }

  close(code: number = ErrorCode.None, callback?: Listener): void {
    checkUint32(code, 'code');
    if (callback !== undefined) checkFunction(callback, 'callback');
    if (this.closed) return;
    if (callback) this.once('close', callback);
    this[kExchange].close(code);
  }

  sendTrailers(headers?: Headers): void {
    const exchange = usable(this);
    if (exchange.trailers === Trailers.Sent) throw ERR_HTTP2_TRAILERS_ALREADY_SENT();
    if (exchange.trailers !== Trailers.Wanted) throw ERR_HTTP2_TRAILERS_NOT_READY();
    checkOptional(headers, 'headers');
    exchange.sendTrailers(headers);
  }

  /** RFC 9113 has withdrawn priorities, so nothing is sent. */
  priority(): void {
    warnOfPriority();
    if (this.destroyed) throw ERR_HTTP2_INVALID_STREAM();
  }

  setTimeout(milliseconds: number, callback?: Listener): this {
    if (this.destroyed) return this;
    const exchange = this[kExchange];
    exchange.timer ??= new IdleTimer<EventEmitter>(this, () => exchange.connection.unsent(exchange.id));
    exchange.timer.set(milliseconds, callback);
    return this;
  }

  override end(chunk?: unknown, encoding?: string | Done | null, callback?: Done): this {
    super.end(chunk, encoding, callback);
    this[kExchange].finishIfLast();
    return this;
  }

  override _write(chunk: Chunk, encoding: string, done: Done): void {
    this[kExchange].writing = chunk.length;
    this[kSend](encoding === 'utf8' ? chunk : toBytes(chunk, encoding), done);
  }

  override _writev(writes: BufferedWrite[], done: Done): void {
    this[kExchange].writing = writes.reduce((sum, { chunk }) => sum + (chunk as Chunk).length, 0);
    this[kSend](joinWrites(writes), done);
  }

  override _final(done: Done): void {
    this[kExchange].final(done);
  }

  override _read(): void {
    this[kExchange].reopenWindow();
  }

  override _destroy(error: Error | null, done: Done): void {
    done(this[kExchange].destroy(error));
  }

  [kInspect](depth: number, options: object): unknown {
    if (depth < 0) return this;
    const {
      id = '<pending>',
      closed,
      destroyed,
      state,
      _readableState: readableState,
      _writableState: writableState,
    } = this;
    return `Http2Stream ${inspectValue({ id, closed, destroyed, state, readableState, writableState }, options)}`;
  }
}

export function usable(stream: Http2Stream): Exchange {
  if (stream.destroyed || stream.closed) throw ERR_HTTP2_INVALID_STREAM();
  return stream[kExchange];
}
