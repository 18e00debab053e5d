// A Socket's writes, from its chunks to the native stream, and back to their callbacks.

import { Buffer } from '../../core/buffer/buffer';
import { errnoError } from '../../core/errors/system';
import { lazy } from '../../core/library/lazy';
import { inCurrentContext } from '../../core/loop/context';
import { afterThisPhase } from '../../core/loop/immediates';
import type { WriteStatus } from '../../native/stream';
import * as streams from '../../native/stream';
import { countOutsideWrite } from '../../streams/node/outside-write';
import { ignore } from '../../streams/node/writing';
import type { Socket } from './socket';
import { extrasOf, kIdleTimer, kOnWritten, kWriteDone } from './socket-state';
import type { StreamHandle } from './stream-handle';
import { kTouch } from './symbols';

export type Done = (error?: Error | null) => void;
export type Chunk = string | Uint8Array;
export interface Piece {
  chunk: Chunk;
  encoding: BufferEncoding;
}

const descriptors = lazy(() => require(import('./descriptors')));

export const unsentBy = (socket: Socket) => (socket._handle?.id ? streams.queued(socket._handle.id) : 0);

export function onDrain(socket: Socket, status: number): void {
  const done = socket[kWriteDone];
  const error = status < 0 ? errnoError(status, 'write') : null;
  socket[kWriteDone] = undefined;
  if (done) done(error);
  else if (error) socket.destroy(error);
}

/** Counts `size` bytes that are already in the native queue as a write in progress, and says what became of them. */
export function awaitNativeDrain(socket: Socket, size: number, onOutcome: Done): void {
  // If only the shutdown is under way, no write may begin.
  if (socket._writableState.writing || !socket[kWriteDone]) countOutsideWrite(socket, size);
  const done = socket[kWriteDone] ?? (socket._writableState.onwrite as Done);
  if (socket[kIdleTimer]) socket[kIdleTimer].lastUnsent = unsentBy(socket);
  socket[kWriteDone] = (error) => {
    // A failure comes first, since done() fails the writes behind these.
    if (error) onOutcome(error);
    done(error);
    if (!error) onOutcome();
  };
}

/** Whether a script will hear that this write is done, by a callback or by 'drain'. If not, it may be held. */
export function isWatched({ _writableState: state }: Socket, done: Done): boolean {
  return state.writecb !== ignore || done !== state.onwrite || state.needDrain || state.length >= state.highWaterMark;
}

export function writeTogether(id: StreamHandle['id'], pieces: Piece[], watched: boolean): WriteStatus {
  const sendable = ({ chunk, encoding }: Piece) => toSendable(chunk, encoding);
  if (pieces.length === 2) return streams.writePair(id, sendable(pieces[0]), sendable(pieces[1]), watched);
  return streams.writev(id, pieces.map(sendable), watched);
}

export function finishWrite(socket: Socket, status: WriteStatus, done: Done, syscall = 'write'): void {
  socket[kTouch]();
  if (status > 0) {
    // A pooled socket's own context is that of whoever opened it.
    socket[kWriteDone] = inCurrentContext(done);
    if (socket[kIdleTimer]) socket[kIdleTimer].lastUnsent = status;
  } else if (status === 0 && socket[kOnWritten]) {
    socket[kOnWritten](done);
  } else if (socket[kOnWritten] && syscall === 'write') {
    socket[kOnWritten](() => done(errnoError(status, syscall)));
  } else {
    done(status < 0 ? errnoError(status, syscall) : null);
  }
}

/** It is never done at once, so a socket that is destroyed straight after end() does not say that it has finished. */
export function shutDown(socket: Socket, id: number, done: Done): void {
  const status = streams.shutdown(id);
  if (status === 0) afterThisPhase(done);
  else finishWrite(socket, status, done, 'shutdown');
}

export function writeWithDescriptor(
  socket: Socket,
  data: unknown,
  encoding: unknown,
  fd: number,
  done?: Done,
): boolean {
  // A socket that has failed or ended reports that as it does for any write.
  if (!socket.writable || !(socket._handle?.id || socket._host))
    return socket.write(data, encoding as BufferEncoding, done);
  const extras = extrasOf(socket);
  const attachments = extras.attachments ?? new (descriptors().Attachments)();
  const chunk = attachments.add(
    socket,
    data,
    (encoding ?? socket._writableState.defaultEncoding) as BufferEncoding,
    fd,
  );
  extras.attachments = attachments;
  return socket.write(chunk, undefined, done);
}

/** One call a piece, so that each descriptor goes with the first byte of its own. */
export function writeEach(socket: Socket, id: number, pieces: Piece[], done: Done): void {
  const extras = extrasOf(socket);
  let status = 0;
  try {
    for (const { chunk, encoding } of pieces) {
      extras.attachments?.attach(id, chunk);
      status = streams.write(id, toSendable(chunk, encoding), false, true);
    }
  } catch (error) {
    done(error as Error);
    return;
  }
  if (extras.attachments?.isEmpty) extras.attachments = undefined;
  finishWrite(socket, status, done);
}

/** Native code encodes UTF-8 itself. */
export function toSendable(chunk: Chunk, encoding: BufferEncoding): Chunk {
  return typeof chunk !== 'string' || encoding === 'utf8' ? chunk : Buffer.from(chunk, encoding);
}

export function byteCount(pieces: Piece[]): number {
  return pieces.reduce((sum, { chunk, encoding }) => sum + Buffer.byteLength(chunk, encoding), 0);
}
