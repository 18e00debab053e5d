// The protocol's side of an Http2Stream: it moves the body both ways, and decides how the stream ends.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { errnoError, errorNumber } from '../../core/errors/system';
import {
  type AsyncContext,
  captureContext,
  currentContext,
  enterContext,
  inCurrentContext,
} from '../../core/loop/context';
import { execution, openScope, runInScope } from '../../core/loop/execution';
import { setImmediate } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import type { IdleTimer } from '../../io/net/timeout';
import * as native from '../../native/http2';
import { ERR_STREAM_PREMATURE_CLOSE } from '../../streams/node/errors';
import type { BufferedWrite } from '../../streams/node/types';
import type { Http2Connection } from './connection';
import { ERROR_CODE_NAMES, ErrorCode } from './constants';
import { ERR_HTTP2_STREAM_ERROR, libraryError } from './errors';
import { HeaderBlock, type Headers } from './fields';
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
  readonly scope = openScope('HTTP2STREAM');
  closed = false;
  aborted = false;
  rstCode: number = ErrorCode.None;
  /** The protocol is done with it, or will be once our reset is sent. */
  gone = false;
  headRequest = false;
  endAfterHeaders = false;
  /** The final headers have come. */
  answered = false;
  /** The peer has ended its half, so its body is whole. */
  receivedEnd = false;
  /** It closed before the kernel had all of our half. */
  unfinished = false;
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
  /** 'finish' waits for an END_STREAM that is still to be sent. */
  private awaitsEnd = false;
  private onEndWritten: Done | undefined = undefined;
  /** The server has answered in full and wants no more of the request (RFC 9113, section 8.1). */
  private declined = false;
  /** It was closed before some of the peer's half came, so an END_STREAM proves nothing. */
  private missedInput = false;
  resetWhenWritten = false;

  constructor(
    readonly stream: Http2Stream,
    readonly connection: Http2Connection,
  ) {}

  open(id: number): void {
    this.id = id;
    this.connection.add(this);
  }

  /** For what is done to a stream on behalf of the whole session, which many requests share. */
  inOwnContext(task: () => void): void {
    const outer = currentContext();
    enterContext(this.context);
    runInScope(this.scope, task, undefined, []);
    enterContext(outer);
  }

  /** Takes the result of a native call that queued a frame. */
  submitted(status: number): void {
    this.timer?.touch();
    if (status < 0) this.stream.destroy(libraryError(status));
    else this.connection.flushSoon();
  }

  write(chunk: Chunk, done: Done): void {
    if (this.gone || this.finished) {
      if (this.stream.destroyed) nextTick(done, cancelledWrite());
      // It fails when the stream is destroyed. An error now would be emitted as well.
      else if (this.closed && !this.declined) this.onWritten = done;
      else nextTick(done);
      return;
    }
    const { link } = this.connection;
    this.onWritten = inCurrentContext(done);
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

  /** For a request that has no id yet. If it is destroyed first, the write fails. */
  writeWhenReady(chunk: Chunk, done: Done): void {
    this.onWritten = done;
    this.stream.once('ready', () => this.write(chunk, done));
  }

  /** As soon as the last write is under way, so that its frame can carry END_STREAM. */
  finishIfLast(): void {
    const state = this.stream._writableState;
    if (state.ending && state.length === this.writing && !this.finished && !this.sendingFile) this.finish();
  }

  finish(): void {
    if (this.id === 0 || this.gone) return;
    this.finished = true;
    const endsApart = native.finish(this.connection.link, this.id, this.trailers === Trailers.Planned);
    if (endsApart && (this.connection.isServer || this.bytesWritten > 0)) this.awaitsEnd = true;
    this.submitted(0);
  }

  /** At exit: submits the writes that wait in the Writable, if flow control has let out those before. */
  submitBacklog(): void {
    const state = this.stream._writableState;
    const writes = state.getBuffer();
    if (writes.length === 0 || !this.sentHeaders || this.connection.unsent(this.id) > 0) return;
    this.writing = state.length;
    this.write(joinWrites(writes), ignore);
  }

  startFile(): void {
    this.sendingFile = true;
    this.awaitsEnd = true;
    this.stream.end();
  }

  /** The Writable has nothing more to write. */
  final(done: Done): void {
    this.finishIfLast();
    if (this.awaitsEnd) this.onEndWritten = inCurrentContext(done);
    else done();
  }

  /** The headers carry END_STREAM. */
  finishWithHeaders(): void {
    this.finished = true;
    this.awaitsEnd = this.connection.isServer;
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
    const state = this.stream._writableState;
    // Servers end event streams and tunnels this way. A source that is still piped in had more to say.
    const endsResponse = this.connection.isServer && this.stream.listenerCount('unpipe') === 0;
    const isComplete = code === ErrorCode.None && (state.ending || endsResponse);
    // END_STREAM would pass a body that was cut short for a whole one.
    if (!isComplete) this.finished = true;
    else if (this.trailers === Trailers.Wanted) this.sendTrailers({});
    this.markClosed(code);
    if (this.id === 0 || !errorFor(code)) this.stopReading();
    if (isComplete && state.length > 0) this.resetWhenWritten = true;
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
    this.closeFor(error);
    // After a failure, the GOAWAY speaks for every stream.
    if (!connection.failureCode && connection.link !== 0) this.reset();
    this.gone = true;
    this.stopReading();
    this.timer?.stop();
    this.timing?.report(this.id, this.bytesRead, this.bytesWritten);
    const { onWritten } = this;
    this.onWritten = undefined;
    this.unfinished = this.aborted || this.awaitsEnd || onWritten !== undefined;
    if (onWritten) nextTick(onWritten, cancelledWrite());
    // Packages that wrap a stream as an HTTP/1 response end it only on 'end' or 'aborted'.
    if (this.lacksRestOfResponse && !this.aborted) this.abort();
    connection.remove(this);
    execution.observer?.destroyed(this.scope);

    const failure = error ?? errorFor(this.rstCode);
    if (failure && connection.channels.error.hasSubscribers)
      connection.channels.error.publish({ stream: this.stream, error: failure });
    return failure;
  }

  /** Destroys the stream for a reason that did not come from its own user. */
  abandon(error?: Error): void {
    const { stream, connection } = this;
    const failure = error ?? errorFor(this.closed ? this.rstCode : connection.failureCode);
    // An error that only tells the reader of its loss is not what the stream closed with.
    if (!failure) this.closeFor(null);
    // No client may crash a server, and Node's programs expect no error from a cancellation.
    if (connection.isServer || !failure) stream.on('error', ignore);
    // With neither 'aborted' nor an error, a response that never came would read as an empty one.
    const expectsBody = this.answered || (this.rstCode === ErrorCode.Cancel && !this.aborted);
    const losesBody = this.receivedEnd ? stream.readableLength > 0 && !this.isUnread() : expectsBody;
    stream.destroy(failure ?? (losesBody ? ERR_STREAM_PREMATURE_CLOSE() : undefined));
  }

  private closeFor(error: Error | null | undefined): void {
    if (this.closed) return;
    this.finished = true;
    this.markClosed(this.connection.failureCode || codeFor(error));
  }

  onData(bytes: ArrayBuffer): void {
    if (this.closed) {
      this.missedInput = true;
      return;
    }
    this.timing?.mark('timeToFirstByte');
    this.bytesRead += bytes.byteLength;
    this.owed += bytes.byteLength;
    if (this.stream.push(new FastBuffer(bytes))) this.reopenWindow();
  }

  onPeerEnded(): void {
    if (this.missedInput) return;
    this.receivedEnd = true;
    this.stream.push(null);
    // As on a socket, 'end' comes even if nothing is reading, as long as nothing is left to read.
    if (!this.endAfterHeaders && !this.stream.readableFlowing) this.stream.read(0);
  }

  /** A body that has begun ends only by its END_STREAM. A request with no response just ends, as in Node. */
  private stopReading(): void {
    if (this.answered) return;
    this.missedInput = true;
    this.stream.push(null);
  }

  private get lacksRestOfResponse(): boolean {
    return !this.connection.isServer && this.answered && !this.receivedEnd && !this.stream._readableState.ended;
  }

  onWriteDone(): void {
    const done = this.onWritten;
    this.onWritten = undefined;
    this.writing = 0;
    done?.();
    if (this.resetWhenWritten && this.onWritten === undefined) setImmediate(() => this.reset());
  }

  onEndDone(): void {
    const done = this.onEndWritten;
    this.onEndWritten = undefined;
    this.awaitsEnd = false;
    done?.();
  }

  onWantTrailers(): void {
    this.trailers = Trailers.Wanted;
    this.onEndDone();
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
    const { isServer } = this.connection;
    const byPeer = !this.closed;
    this.gone = true;
    this.declined = code === ErrorCode.None && this.receivedEnd && !isServer;
    // A Writable that is ended for us must not emit 'finish'.
    if (byPeer && !this.declined && !stream._writableState.ending) this.awaitsEnd = true;
    if (byPeer) this.markClosed(code);
    if (this.declined) {
      if (this.onWritten) this.onWriteDone();
      this.onEndDone();
    }
    if (!this.canStillBeRead(code)) {
      // Whoever waits for 'end' must hear that it will not come, even if the script closed the stream.
      if (byPeer || (this.lacksRestOfResponse && stream.listenerCount('end') > 0)) this.abandon();
      else stream.destroy();
      return;
    }
    stream.on('end', destroyThis);
    this.stopReading();
    if (isServer && this.isUnread()) stream.resume();
    else stream.read(0);
  }

  /** Whether a stream that has closed with `code` lives on until what it received has been read. */
  private canStillBeRead(code: number): boolean {
    const { stream } = this;
    // A reader may be waiting for the write, which fails only when the stream is destroyed.
    if (!stream.readable || this.onWritten || (this.answered && !this.receivedEnd)) return false;
    return code === ErrorCode.None && this.rstCode === ErrorCode.None;
  }

  /** The connection has ended. A body that arrived whole can still be read. */
  onDisconnected(): void {
    const { stream } = this;
    const wasClosed = this.closed;
    if (wasClosed && this.gone && this.rstCode === ErrorCode.None && this.receivedEnd && stream.readableLength > 0) {
      stream.on('end', destroyThis);
      this.connection.remove(this);
      return;
    }
    this.gone = true;
    if (!wasClosed) this.markClosed(ErrorCode.Cancel);
  }

  markClosed(code: number): void {
    const { stream } = this;
    this.closed = true;
    this.rstCode = code;
    this.timer?.stop();
    if (!stream._writableState.ending) {
      this.abort();
      stream.end();
    }
    const { close } = this.connection.channels;
    if (close.hasSubscribers) close.publish({ stream });
  }

  private abort(): void {
    this.aborted = true;
    this.stream.emit('aborted');
  }

  private isUnread(): boolean {
    return !this.stream.readableDidRead && this.stream.readableFlowing === null;
  }
}

function cancelledWrite(): Error {
  return errnoError(errorNumber('ECANCELED'), 'write');
}

function errorFor(code: number): Error | null {
  if (code === ErrorCode.None || code === ErrorCode.Cancel) return null;
  return ERR_HTTP2_STREAM_ERROR(ERROR_CODE_NAMES[code] ?? code);
}

export function ignore(): void {}

function codeFor(error: Error | null | undefined): number {
  if (!error) return ErrorCode.None;
  return error.name === 'AbortError' ? ErrorCode.Cancel : ErrorCode.Internal;
}

function destroyThis(this: Http2Stream): void {
  this.destroy();
}

export function joinWrites(writes: BufferedWrite[]): Uint8Array {
  return Buffer.concat(writes.map(({ chunk, encoding }) => toBytes(chunk as Chunk, encoding as string)));
}

export function toBytes(chunk: Chunk, encoding: string): Uint8Array {
  return typeof chunk === 'string' ? Buffer.from(chunk, encoding as BufferEncoding) : chunk;
}
