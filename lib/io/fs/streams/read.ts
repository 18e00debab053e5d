import { Buffer } from '../../../core/buffer/buffer';
import { callableClass } from '../../../core/classes/callable';
import { ERR_OUT_OF_RANGE } from '../../../core/errors/common';
import { checkInteger } from '../../../core/errors/validate';
import { setImmediate } from '../../../core/loop/immediates';
import { endsAt, readCached } from '../../../native/fs-cached';
import { type FileSink, kTakesBorrowed, kWriteBorrowed } from '../../../streams/node/file-sink';
import { finished } from '../../../streams/node/finished';
import { fail } from '../../../streams/node/lifecycle';
import { Readable } from '../../../streams/node/readable';
import { originals } from '../forms';
import { addFileMembers, type Counted, type Done, type FileStream, kFile, StreamFile, toStreamOptions } from './file';

const CHUNK_SIZE = 64 * 1024;
const MOST_COPIED_AT_ONCE = 256 * 1024;
const { emit, push } = Readable.prototype;
const kSpare = Symbol('spare');

/** What sendToSink() reads into. It is away while it is in use, since a sink may run a script that reads too. */
let sharedBuffer: Buffer | undefined;

export interface FileReadStreamMembers extends Omit<FileStream, keyof Readable | 'close'> {}
export class FileReadStreamMembers extends Readable {
  declare end: number;
  declare bytesRead: number;
  /** The buffer of a short read, which was copied out. The next read is likely to find only the end. */
  declare [kSpare]: Buffer | undefined;

  override _read(wanted: number): void {
    const left = this.end + 1 - (this.pos ?? this.bytesRead);
    const size = Math.min(wanted, left);
    if (size <= 0) {
      this.push(null);
      return;
    }
    if (sendToSink(this, left)) return;

    const spare = this[kSpare];
    const buffer = spare?.length === size ? spare : Buffer.allocUnsafeSlow(size);
    this[kSpare] = undefined;
    const file = this[kFile];
    file.beginTransfer();
    const onRead: Counted = (error, count) => {
      file.endTransfer(error);
      if (this.destroyed) return;
      if (error) fail(this, error);
      else this.push(count > 0 ? takeChunk(this, buffer, count) : null);
    };
    // Copying from the page cache costs less than waking a thread. A patched read() sees every call.
    const mayCopy = file.fs.read === originals.read && size <= MOST_COPIED_AT_ONCE && typeof this.fd === 'number';
    const cached = mayCopy ? readCached(this.fd as number, buffer, this.pos ?? -1) : 0;
    if (cached > 0 || (mayCopy && endsAt(this.fd as number, this.pos ?? -1))) setImmediate(onRead, null, cached);
    else file.fs.read(this.fd as number, buffer, 0, size, this.pos, onRead);
  }

  close(callback?: Done): void {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  }
}

/** The one destination of a stream whose chunks no script would see. */
function unwatchedSink(stream: FileReadStreamMembers): FileSink | undefined {
  const state = stream._readableState;
  const isOnlyPiped = state.pipes.length === 1 && typeof stream._events?.data === 'function';
  const isPassedOn = state.flowing && state.length === 0 && state.decoder === null;
  const isPatched = stream.push !== push || stream.emit !== emit || stream[kFile].fs.read !== originals.read;
  const sink = isOnlyPiped && isPassedOn && !isPatched ? (state.pipes[0] as Partial<FileSink>) : undefined;
  return sink?.[kTakesBorrowed]?.() ? (sink as FileSink) : undefined;
}

/** Does one _read() with no chunk to allocate, if it can. */
function sendToSink(stream: FileReadStreamMembers, left: number): boolean {
  const { fd } = stream;
  const sink = unwatchedSink(stream);
  if (sink === undefined || typeof fd !== 'number') return false;
  const buffer = sharedBuffer ?? Buffer.allocUnsafeSlow(MOST_COPIED_AT_ONCE);
  const count = readCached(fd, left < buffer.length ? buffer.subarray(0, left) : buffer, stream.pos ?? -1);
  if (count > 0) {
    advance(stream, count);
    stream._readableState.dataEmitted = true;
    const isLast = count === left || endsAt(fd, stream.pos ?? -1);
    const goOn = () => stream.destroyed || stream.push(isLast ? null : undefined);
    sharedBuffer = undefined;
    // Other connections get a turn between pieces.
    sink[kWriteBorrowed](buffer.subarray(0, count), isLast ? goOn : () => setImmediate(goOn));
  }
  sharedBuffer = buffer;
  return count > 0;
}

function advance(stream: FileReadStreamMembers, count: number): void {
  if (stream.pos !== undefined) stream.pos += count;
  stream.bytesRead += count;
}

function takeChunk(stream: FileReadStreamMembers, buffer: Buffer, count: number): Buffer {
  advance(stream, count);

  if (count === buffer.length) return buffer;
  stream[kSpare] = buffer;
  const chunk = Buffer.allocUnsafeSlow(count);
  buffer.copy(chunk, 0, 0, count);
  return chunk;
}

export const ReadStream = callableClass(function ReadStream(
  this: FileReadStreamMembers,
  path: unknown,
  given?: unknown,
): unknown {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [path, given]);
  const options = toStreamOptions(given);
  if (options.highWaterMark === undefined) options.highWaterMark = CHUNK_SIZE;
  this[kFile] = new StreamFile(this, path, options, 'r');
  this[kFile].require('read');
  this[kSpare] = undefined;

  const { end = Number.POSITIVE_INFINITY } = options;
  if (end !== Number.POSITIVE_INFINITY) checkInteger(end, 'end', 0);
  this.end = end as number;
  if (this.start !== undefined && this.start > this.end)
    throw ERR_OUT_OF_RANGE('start', `<= "end" (here: ${end})`, this.start);
  this.bytesRead = 0;
  Readable.call(this, options);
  return undefined;
}, FileReadStreamMembers);
addFileMembers(ReadStream.prototype, 'ReadStream', '_readableState');
