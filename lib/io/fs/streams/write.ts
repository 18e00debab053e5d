import { callableClass } from '../../../core/classes/callable';
import { nextTick } from '../../../core/loop/ticks';
import { ERR_STREAM_DESTROYED } from '../../../streams/node/errors';
import { Writable } from '../../../streams/node/writable';
import { toBoolean } from '../arguments';
import { addFileMembers, type Counted, type Done, type FileStream, kFile, StreamFile, toStreamOptions } from './file';

const MAX_FRUITLESS_WRITES = 5;

export interface FileWriteStreamMembers extends Omit<FileStream, keyof Writable | 'close'> {
  autoClose: boolean;
}
export class FileWriteStreamMembers extends Writable {
  declare bytesWritten: number;

  override _write(chunk: Buffer, _encoding: unknown, done: Done): void {
    writeAll(this, [chunk], done);
  }

  override _writev(writes: { chunk: unknown }[], done: Done): void {
    writeAll(
      this,
      writes.map(({ chunk }) => chunk as Buffer),
      done,
    );
  }

  close(callback?: Done): void {
    if (callback && this.closed) {
      nextTick(callback);
      return;
    }
    if (callback) this.on('close', callback);
    if (!this.autoClose) this.on('finish', () => this.destroy());
    this.end();
  }

  destroySoon(): void {
    this.end();
  }
}

function after(pieces: Buffer[], written: number): Buffer[] {
  let first = 0;
  let left = written;
  while (first < pieces.length && left >= pieces[first].length) left -= pieces[first++].length;
  return first === pieces.length ? [] : [pieces[first].subarray(left), ...pieces.slice(first + 1)];
}

function writeAll(stream: FileWriteStreamMembers, pieces: Buffer[], done: Done, fruitless = 0): void {
  const file = stream[kFile];
  const onWritten: Counted = (failure, written) => {
    const error = failure?.code === 'EAGAIN' ? undefined : failure;
    const count = failure ? 0 : written;
    file.endTransfer(error);
    if (error || stream.destroyed) return done(error ?? ERR_STREAM_DESTROYED('write'));

    stream.bytesWritten += count;
    if (stream.pos !== undefined) stream.pos += count;
    const rest = after(pieces, count);
    if (rest.length === 0) done();
    else if (count > 0) writeAll(stream, rest, done);
    else if (fruitless < MAX_FRUITLESS_WRITES) writeAll(stream, rest, done, fruitless + 1);
    else done(failure ?? new Error('write failed: the file takes no more bytes'));
  };

  const { fs } = file;
  const fd = stream.fd as number;
  file.beginTransfer();
  if (fs.writev && (pieces.length > 1 || !fs.write)) fs.writev(fd, pieces, stream.pos, onWritten);
  else fs.write(fd, pieces[0], 0, pieces[0].length, stream.pos, onWritten);
}

export const WriteStream = callableClass(function WriteStream(
  this: FileWriteStreamMembers,
  path: unknown,
  given?: unknown,
): unknown {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [path, given]);
  const options = toStreamOptions(given);
  options.decodeStrings = true;
  const file = new StreamFile(this, path, options, 'w');
  const { write, writev } = file.fs as Partial<typeof file.fs>;
  if (write || !writev) file.require('write');
  if (writev) file.require('writev');
  file.flushes = toBoolean(options.flush ?? undefined, 'options.flush');
  if (file.flushes) file.require('fsync');

  this[kFile] = file;
  this.bytesWritten = 0;
  Writable.call(this, options);
  if (options.encoding) this.setDefaultEncoding(options.encoding as BufferEncoding);
  return undefined;
}, FileWriteStreamMembers);
addFileMembers(WriteStream.prototype, 'WriteStream', '_writableState');
