import type { EmitterOptions, EventEmitter } from '../../core/events/emitter';
import type { Lifecycle } from './lifecycle';

export type Callback = (error?: Error | null) => void;

// Hooks are declared as methods, so that an implementation may name a narrower chunk type.
export interface StreamOptions extends EmitterOptions {
  highWaterMark?: number | undefined;
  objectMode?: boolean | undefined;
  defaultEncoding?: BufferEncoding | undefined;
  emitClose?: boolean | undefined;
  autoDestroy?: boolean | undefined;
  signal?: AbortSignal | undefined;
  construct?(callback: Callback): void;
  destroy?(error: Error | null, callback: Callback): void;
}

export interface ReadableOptions extends StreamOptions {
  encoding?: BufferEncoding | null | undefined;
  read?(size: number): void;
}

export interface BufferedWrite {
  chunk: unknown;
  encoding: string | undefined;
  callback: Callback;
}

export interface WritableOptions extends StreamOptions {
  decodeStrings?: boolean | undefined;
  write?(chunk: unknown, encoding: string, callback: Callback): void;
  writev?(chunks: BufferedWrite[], callback: Callback): void;
  final?(callback: Callback): void;
}

export interface DuplexOptions extends ReadableOptions, WritableOptions {
  allowHalfOpen?: boolean | undefined;
  readable?: boolean | undefined;
  writable?: boolean | undefined;
  readableObjectMode?: boolean | undefined;
  writableObjectMode?: boolean | undefined;
  readableHighWaterMark?: number | undefined;
  writableHighWaterMark?: number | undefined;
}

/** What may be known of one side of a stream from any package. */
export interface AnyState {
  lifecycle?: Lifecycle;
  objectMode?: boolean;
  length?: number;
  ended?: boolean;
  endEmitted?: boolean;
  finished?: boolean;
  needDrain?: boolean;
  readable?: boolean | undefined;
  writable?: boolean | undefined;
  destroyed?: boolean;
  closed?: boolean;
  errored?: unknown;
  errorEmitted?: boolean;
  autoDestroy?: boolean;
  emitClose?: boolean;
}

/** A stream of unknown make: ours, another package's, a legacy one or an HTTP message. */
export interface AnyStream extends EventEmitter {
  _readableState?: AnyState;
  _writableState?: AnyState;
  _isStdio?: boolean;
  _closed?: boolean;
  readable?: boolean;
  writable?: boolean;
  destroyed?: boolean;
  closed?: boolean;
  aborted?: boolean;
  readableEnded?: boolean;
  readableAborted?: boolean;
  readableDidRead?: boolean;
  readableObjectMode?: boolean;
  readableErrored?: unknown;
  writableEnded?: boolean;
  writableFinished?: boolean;
  writableNeedDrain?: boolean;
  writableObjectMode?: boolean;
  writableErrored?: unknown;
  req?: AnyStream;
  read?(size?: number): unknown;
  pause?(): unknown;
  resume?(): unknown;
  destroy?(error?: unknown): unknown;
}

export interface Source extends AnyStream {
  pipe(destination: Destination, options?: PipeOptions): unknown;
}

export interface Destination extends AnyStream {
  write(chunk: unknown, encoding?: string): boolean;
  end(): unknown;
}

export interface PipeOptions {
  end?: boolean | undefined;
}
