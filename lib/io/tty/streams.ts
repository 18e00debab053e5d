// tty.ReadStream and tty.WriteStream.

import { callableClass } from '../../core/classes/callable';
import { defineError } from '../../core/errors/define';
import { errnoError, errorNumber } from '../../core/errors/system';
import { lazy } from '../../core/library/lazy';
import { getColorDepth, hasColors } from '../../core/util/color-depth';
import * as native from '../../native/stdio';
import { DescriptorKind } from '../../native/stdio';
import { open } from '../../native/stream';
import { Socket } from '../net/socket';
import type { SocketOptions } from '../net/socket-options';
import { StreamHandle } from '../net/stream-handle';

const ERR_INVALID_FD = defineError(
  'ERR_INVALID_FD',
  RangeError,
  (fd: unknown) => `"fd" must be a positive integer: ${fd}`,
);
const ERR_TTY_INIT_FAILED = defineError(
  'ERR_TTY_INIT_FAILED',
  Error,
  'TTY initialization failed: uv_tty_init returned EINVAL (invalid argument)',
);

const readline = lazy(() => require(import('../readline/public')).readline);

function openTerminal(fd: number, forWriting: boolean): StreamHandle {
  if (fd !== (fd | 0) || fd < 0) throw ERR_INVALID_FD(fd);
  const kind = native.descriptorKind(fd);
  if (kind === DescriptorKind.File || kind === DescriptorKind.Unusable) {
    const info = { errno: errorNumber('EINVAL'), code: 'EINVAL', message: 'invalid argument', syscall: 'uv_tty_init' };
    throw Object.assign(ERR_TTY_INIT_FAILED(), { name: 'SystemError', info, errno: info.errno, syscall: info.syscall });
  }
  // The stream closes any descriptor but a standard one, so only those need a copy.
  return new StreamHandle(open(fd <= 2 ? native.reopen(fd, forWriting) : fd));
}

class ReadMembers extends Socket {
  declare isRaw: boolean;
  declare isTTY: boolean;

  setRawMode(mode: unknown): this {
    const status = this._handle ? native.setRawMode(this._handle.fd, Boolean(mode)) : 0;
    if (status < 0) this.emit('error', errnoError(status, 'setRawMode'));
    else this.isRaw = Boolean(mode);
    return this;
  }
}

export const ReadStream = callableClass(function ReadStream(
  this: ReadMembers,
  fd: number,
  options?: SocketOptions,
): unknown {
  if (!(this instanceof ReadStream)) return Reflect.construct(ReadStream, [fd, options]);
  Reflect.apply(Socket, this, [
    { readableHighWaterMark: 0, handle: openTerminal(fd, false), manualStart: true, ...options },
  ]);
  this.isRaw = false;
  this.isTTY = true;
  return this;
}, ReadMembers);

type Done = () => void;

class WriteMembers extends Socket {
  declare columns: number | undefined;
  declare rows: number | undefined;

  _refreshSize(): void {
    const size = native.terminalSize(this._handle?.fd ?? -1);
    if (!size || (size[0] === this.columns && size[1] === this.rows)) return;
    [this.columns, this.rows] = size;
    this.emit('resize');
  }

  getWindowSize(): [columns: number | undefined, rows: number | undefined] {
    return [this.columns, this.rows];
  }

  cursorTo(x: number, y?: number, done?: Done): boolean {
    return readline().cursorTo(asWritable(this), x, y, done);
  }

  moveCursor(dx: number, dy: number, done?: Done): boolean {
    return readline().moveCursor(asWritable(this), dx, dy, done);
  }

  clearLine(direction: -1 | 0 | 1, done?: Done): boolean {
    return readline().clearLine(asWritable(this), direction, done);
  }

  clearScreenDown(done?: Done): boolean {
    return readline().clearScreenDown(asWritable(this), done);
  }
}

const asWritable = (stream: WriteMembers) => stream as unknown as NodeJS.WritableStream;

export const WriteStream = callableClass(function WriteStream(this: WriteMembers, fd: number): unknown {
  if (!(this instanceof WriteStream)) return Reflect.construct(WriteStream, [fd]);
  Reflect.apply(Socket, this, [{ readableHighWaterMark: 0, handle: openTerminal(fd, true), manualStart: true }]);
  this._refreshSize();
  return this;
}, WriteMembers);
Object.assign(WriteStream.prototype, { isTTY: true, getColorDepth, hasColors });
