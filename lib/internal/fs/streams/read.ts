import { readCached } from '../../../native/fs-cached';
import { Buffer } from '../../buffer/buffer';
import { callableClass } from '../../callable';
import { ERR_OUT_OF_RANGE } from '../../errors/common';
import { setImmediate } from '../../loop/immediates';
import { finished } from '../../stream/finished';
import { fail } from '../../stream/lifecycle';
import { Readable } from '../../stream/readable';
import { checkInteger } from '../../validate';
import { originals } from '../forms';
import { addFileMembers, type Counted, type Done, type FileStream, kFile, StreamFile, toStreamOptions } from './file';

const CHUNK_SIZE = 64 * 1024;
const MOST_COPIED_AT_ONCE = 256 * 1024;
const kSpare = Symbol('spare');

export interface Members extends Omit<FileStream, keyof Readable | 'close'> {}
export class Members extends Readable {
  declare end: number;
  declare bytesRead: number;
  /** The buffer of a short read, which was copied out. The next read is likely to find only the end. */
  declare [kSpare]: Buffer | undefined;

  override _read(wanted: number): void {
    const size = Math.min(wanted, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) {
      this.push(null);
      return;
    }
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
    if (cached > 0) setImmediate(onRead, null, cached);
    else file.fs.read(this.fd as number, buffer, 0, size, this.pos, onRead);
  }

  close(callback?: Done): void {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  }
}

function takeChunk(stream: Members, buffer: Buffer, count: number): Buffer {
  if (stream.pos !== undefined) stream.pos += count;
  stream.bytesRead += count;
  if (count === buffer.length) return buffer;
  stream[kSpare] = buffer;
  const chunk = Buffer.allocUnsafeSlow(count);
  buffer.copy(chunk, 0, 0, count);
  return chunk;
}

export const ReadStream = callableClass(function ReadStream(this: Members, path: unknown, given?: unknown): unknown {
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
}, Members);
addFileMembers(ReadStream.prototype, 'ReadStream', '_readableState');
