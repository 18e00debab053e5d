// The protocol's side of an Http2Stream: it moves the body both ways, and decides how the stream ends.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { errnoError, errorNumber } from '../../core/errors/system';
import { type AsyncContext, captureContext } from '../../core/loop/context';
import { setImmediate } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import * as native from '../../native/http2';
import type { Connection } from './connection';
import { ERROR_CODE_NAMES, ErrorCode } from './constants';
import { ERR_HTTP2_STREAM_ERROR, libraryError } from './errors';
import { HeaderBlock, type Headers } from './fields';
import type { IdleTimer } from './idle-timer';
import type { Http2Stream } from './stream';
import type { StreamTiming } from './timing';

export type Done = (error?: Error | null) => void;
export type Chunk = string | Uint8Array;

export const enum Trailers {
  None,
  Planned,
  Wanted,
  Sent,
}

export class Exchange {
  /** 0 until a client's request has been submitted. */
  id = 0;
  readonly context: AsyncContext = captureContext();
  closed = false;
  aborted = false;
  rstCode: number = ErrorCode.None;
  /** The protocol is done with it, or will be once our reset is sent. */
  gone = false;
  headRequest = false;
  endAfterHeaders = false;
  /** The final headers have come. */
  answered = false;
  sentHeaders: Headers | undefined = undefined;
  sentInfoHeaders: Headers[] | undefined = undefined;
  sentTrailers: Headers | undefined = undefined;
  trailers = Trailers.None;
  /** The end of our half has been submitted. */
  finished = false;
  /** A file is being sent, and the Writable has no say in when the body ends. */
  sendingFile = false;
  /** How much of writableLength the write under way stands for. */
  writing = 0;
  bytesRead = 0;
  bytesWritten = 0;
  timer: IdleTimer | undefined = undefined;
  timing: StreamTiming | undefined = undefined;
  /** A server's request, for the defaults of a push. */
  request: Headers | undefined = undefined;
  private onWritten: Done | undefined = undefined;
  /** Received bytes that the peer's window has not been reopened for. */
  private owed = 0;
  private peerEnded = false;
  private resetWhenWritten = false;

  constructor(
    readonly stream: Http2Stream,
    readonly connection: Connection,
  ) {}

  open(id: number): void {
    this.id = id;
    this.connection.add(this);
  }

  /** Takes the result of a native call that queued a frame. */
  submitted(status: number): void {
    this.timer?.touch();
    if (status < 0) this.stream.destroy(libraryError(status));
    else this.connection.flushSoon();
  }

  write(chunk: Chunk, done: Done): void {
    if (this.gone || this.finished) {
      nextTick(done, this.cancelledWrite());
      return;
    }
    const { link } = this.connection;
    this.onWritten = done;
    this.timing?.mark('timeToFirstByteSent');
    if (typeof chunk === 'string') {
      this.bytesWritten += native.writeText(link, this.id, chunk);
    } else {
      this.bytesWritten += chunk.length;
      native.write(link, this.id, chunk);
    }
    this.finishIfLast();
    this.submitted(0);
  }

  /** As soon as the last write is under way, so that its frame can carry END_STREAM. */
  finishIfLast(): void {
    const state = this.stream._writableState;
    if (state.ending && state.length === this.writing && !this.finished && !this.sendingFile) this.finish();
  }

  finish(): void {
    if (this.id === 0 || this.gone) return;
    this.finished = true;
    native.finish(this.connection.link, this.id, this.trailers === Trailers.Planned);
    this.submitted(0);
  }

  /** The headers carry END_STREAM. */
  finishWithHeaders(): void {
    this.finished = true;
    this.stream.end();
  }

  planTrailers(): void {
    if (this.trailers !== Trailers.None) return;
    this.trailers = Trailers.Planned;
    if (this.finished) this.finish();
  }

  sendTrailers(headers: Headers | undefined): void {
    const block = new HeaderBlock(headers);
    const fields = block.encode([], this.connection.strictFields);
    this.trailers = Trailers.Sent;
    this.sentTrailers = block.headers;
    this.submitted(native.sendTrailers(this.connection.link, this.id, fields));
  }

  reopenWindow(): void {
    if (this.owed === 0 || this.gone) return;
    native.consume(this.connection.link, this.id, this.owed);
    this.owed = 0;
    this.connection.flushSoon();
  }

  /** stream.close(): a clean close of a body that is complete waits for it to be sent. */
  close(code: number): void {
    const waits = code === ErrorCode.None && this.stream._writableState.ending && this.stream._writableState.length > 0;
    // END_STREAM would pass a body that was cut short for a whole one.
    if (code !== ErrorCode.None) this.finished = true;
    this.markClosed(code);
    this.endReading();
    if (waits) this.resetWhenWritten = true;
    else this.reset();
  }

  reset(): void {
    if (this.id === 0 || this.gone) return;
    this.gone = true;
    native.reset(this.connection.link, this.id, this.rstCode);
    this.connection.flushSoon();
  }

  destroy(error: Error | null): Error | null {
    const { connection } = this;
    if (!this.closed) {
      this.finished = true;
      this.markClosed(connection.failureCode || codeFor(error));
    }
    // After a failure, the GOAWAY speaks for every stream.
    if (!connection.failureCode && connection.link !== 0) this.reset();
    this.gone = true;
    this.endReading();
    this.timer?.stop();
    this.timing?.report(this.id, this.bytesRead, this.bytesWritten);
    const unfinished = this.onWritten;
    this.onWritten = undefined;
    if (unfinished) nextTick(unfinished, this.cancelledWrite());
    connection.remove(this);

    const code = this.rstCode;
    const failure =
      error ??
      (code === ErrorCode.None || code === ErrorCode.Cancel
        ? null
        : ERR_HTTP2_STREAM_ERROR(ERROR_CODE_NAMES[code] ?? code));
    if (failure && connection.channels.error.hasSubscribers)
      connection.channels.error.publish({ stream: this.stream, error: failure });
    return failure;
  }

  onData(bytes: ArrayBuffer): void {
    if (this.peerEnded) return;
    this.timing?.mark('timeToFirstByte');
    this.bytesRead += bytes.byteLength;
    this.owed += bytes.byteLength;
    if (this.stream.push(new FastBuffer(bytes))) this.reopenWindow();
  }

  endReading(): void {
    if (this.peerEnded) return;
    this.peerEnded = true;
    this.stream.push(null);
  }

  onWriteDone(): void {
    const done = this.onWritten;
    this.onWritten = undefined;
    this.writing = 0;
    done?.();
    if (this.resetWhenWritten && this.onWritten === undefined) setImmediate(() => this.reset());
  }

  onWantTrailers(): void {
    this.trailers = Trailers.Wanted;
    if (this.gone) return;
    if (!this.stream.emit('wantTrailers')) this.sendTrailers({});
  }

  /** RFC 9113, section 8.1: tells the client to stop sending a body that nobody will read. */
  onAnsweredEarly(): void {
    setImmediate(() => {
      if (this.isUnread()) this.stream.close();
    });
  }

  onClosed(code: number): void {
    const { stream } = this;
    this.gone = true;
    if (!this.closed) this.markClosed(code);
    // The peer wants no more of the body, and that is no failure.
    if (code === ErrorCode.None && this.onWritten) this.onWriteDone();
    if (code !== ErrorCode.None || this.rstCode !== ErrorCode.None || !stream.readable) {
      stream.destroy();
      return;
    }
    // What has been received is still to be read.
    stream.on('end', destroyThis);
    this.endReading();
    if (this.connection.isServer && this.isUnread()) stream.resume();
    else stream.read(0);
  }

  /** The connection has ended. A body that arrived whole can still be read. */
  onDisconnected(): void {
    if (this.closed && this.gone && this.rstCode === ErrorCode.None && this.stream.readableLength > 0) {
      this.connection.remove(this);
      return;
    }
    this.gone = true;
    if (!this.closed) this.markClosed(ErrorCode.Cancel);
  }

  markClosed(code: number): void {
    const { stream } = this;
    this.closed = true;
    this.rstCode = code;
    this.timer?.stop();
    if (!stream._writableState.ending) {
      this.aborted = true;
      stream.emit('aborted');
      stream.end();
      // A destroyed Writable ignores end().
      stream._writableState.ending = true;
    }
    const { close } = this.connection.channels;
    if (close.hasSubscribers) close.publish({ stream });
  }

  private isUnread(): boolean {
    return !this.stream.readableDidRead && this.stream.readableFlowing === null;
  }

  private cancelledWrite(): Error | null {
    return this.stream.destroyed ? errnoError(errorNumber('ECANCELED'), 'write') : null;
  }
}

function codeFor(error: Error | null): number {
  if (!error) return ErrorCode.None;
  return error.name === 'AbortError' ? ErrorCode.Cancel : ErrorCode.Internal;
}

function destroyThis(this: Http2Stream): void {
  this.destroy();
}

export function toBytes(chunk: Chunk, encoding: string): Uint8Array {
  return typeof chunk === 'string' ? Buffer.from(chunk, encoding as BufferEncoding) : chunk;
}
