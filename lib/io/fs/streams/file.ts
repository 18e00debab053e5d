// The file under a ReadStream or a WriteStream: how it is opened and closed.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS, ERR_METHOD_NOT_IMPLEMENTED } from '../../../core/errors/common';
import { checkFunction, checkInteger } from '../../../core/errors/validate';
import type { EventEmitter } from '../../../core/events/emitter';
import { lazy } from '../../../core/library/lazy';
import { nextTick } from '../../../core/loop/ticks';
import type { Path } from '../../../native/fs';
import { combineErrors } from '../../../streams/node/errors';
import { type Options, toFd, toOptions, toPath } from '../arguments';
import { publicFs } from '../on-demand';
import type { FileHandle } from '../promises/handle';

const handles = lazy(() => require(import('../promises/handle')));

export type Done = (error?: Error | null) => void;
export type Counted = (error: NodeJS.ErrnoException | null | undefined, count: number) => void;

/** What a stream needs of node:fs. The `fs` option replaces it, and programs patch it. */
export interface FileSystem {
  open(path: Path, flags: unknown, mode: unknown, callback: Counted): void;
  close(fd: number, callback: Done): void;
  fsync(fd: number, callback: Done): void;
  read(fd: number, into: Buffer, offset: number, length: number, position: number | undefined, callback: Counted): void;
  write(
    fd: number,
    bytes: Buffer,
    offset: number,
    length: number,
    position: number | undefined,
    callback: Counted,
  ): void;
  writev(fd: number, pieces: Buffer[], position: number | undefined, callback: Counted): void;
}

export const kFile = Symbol('file');

export interface FileStream extends EventEmitter {
  [kFile]: StreamFile;
  fd: number | null;
  path: Path;
  flags: unknown;
  mode: unknown;
  start: number | undefined;
  pos: number | undefined;
  /** graceful-fs and older packages open the file themselves, by defining this. */
  open?(): void;
  close(): void;
}

function handleAsFileSystem(handle: FileHandle): Omit<FileSystem, 'open'> {
  function relay(promise: Promise<unknown>, callback: Counted, key = ''): void {
    promise.then(
      (result) => nextTick(callback, null, (result as Record<string, number> | undefined)?.[key] ?? 0),
      (error) => nextTick(callback, error, 0),
    );
  }
  return {
    close: (_fd, done) => relay(handle.close(), done),
    fsync: (_fd, done) => relay(handle.sync(), done),
    read: (_fd, into, offset, length, position, done) =>
      relay(handle.read(into, offset, length, position), done, 'bytesRead'),
    write: (_fd, bytes, offset, length, position, done) =>
      relay(handle.write(bytes, offset, length, position), done, 'bytesWritten'),
    writev: (_fd, pieces, position, done) => relay(handle.writev(pieces, position), done, 'bytesWritten'),
  };
}

/** A copy, with inherited options too, for the stream's base class. */
export function toStreamOptions(given: unknown): Record<string, unknown> {
  const source = toOptions(given);
  const options: Record<string, unknown> = {};
  for (const name in source) options[name] = source[name];
  options.autoDestroy = options.autoClose === undefined ? true : options.autoClose;
  return options;
}

export class StreamFile {
  readonly fs: FileSystem;
  flushes = false;
  #isBusy = false;
  #afterTransfer: ((error: Error | null | undefined) => void) | undefined;

  constructor(stream: FileStream, path: unknown, options: Options, defaultFlags: string) {
    const { fd, start } = options;
    this.fs = (options.fs || publicFs()) as FileSystem;
    if (fd === undefined || fd === null) {
      this.require('open');
      stream.fd = null;
      stream.path = toPath(path);
      stream.flags = options.flags === undefined ? defaultFlags : options.flags;
      stream.mode = options.mode === undefined ? 0o666 : options.mode;
    } else if (typeof fd === 'number') {
      stream.fd = toFd(fd);
    } else if (fd instanceof handles().FileHandle) {
      if (options.fs) throw ERR_METHOD_NOT_IMPLEMENTED('FileHandle with fs');
      this.fs = handleAsFileSystem(fd) as FileSystem;
      stream.fd = toFd(fd.fd);
      const close = () => stream.close();
      fd.on('close', close);
      const users = handles().streamsOf(fd).add(stream);
      const detach = () => {
        fd.off('close', close);
        users.delete(stream);
      };
      nextTick(() => stream.once('close', detach));
    } else {
      throw ERR_INVALID_ARG_TYPE('options.fd', ['number', 'FileHandle'], fd);
    }
    if (options.autoDestroy) this.require('close');
    if (start !== undefined) checkInteger(start, 'start', 0);
    stream.start = start;
    stream.pos = start;
  }

  require(name: keyof FileSystem): void {
    checkFunction(this.fs[name], `options.fs.${name}`);
  }

  open(stream: FileStream, done: Done): void {
    if (typeof stream.fd === 'number') done();
    else if (stream.open) awaitOwnOpen(stream, done);
    else {
      this.fs.open(stream.path, stream.flags, stream.mode, (error, fd) => {
        if (error) return done(error);
        stream.fd = fd;
        done();
        stream.emit('open', fd);
        stream.emit('ready');
      });
    }
  }

  /** The descriptor stays open from here to endTransfer(). */
  beginTransfer(): void {
    this.#isBusy = true;
  }

  endTransfer(error: Error | null | undefined): void {
    this.#isBusy = false;
    const waiting = this.#afterTransfer;
    this.#afterTransfer = undefined;
    waiting?.(error);
  }

  close(stream: FileStream, reason: Error | null | undefined, done: Done): void {
    const { fd } = stream;
    if (this.#isBusy) {
      this.#afterTransfer = (error) => this.close(stream, reason ?? error, done);
      return;
    }
    if (typeof fd !== 'number') {
      done(reason);
      return;
    }
    const release = (earlier: unknown) => {
      this.fs.close(fd, (error) => done(combineErrors(error, earlier) as Error | undefined));
      stream.fd = null;
    };
    if (this.flushes) this.fs.fsync(fd, (error) => release(combineErrors(error, reason)));
    else release(reason);
  }
}

/** Such an open() reports by emitting. Its 'error' must destroy the stream, and so is held back. */
function awaitOwnOpen(stream: FileStream, done: Done): void {
  const { emit } = stream;
  stream.emit = function (this: FileStream, name: string | symbol, ...args: unknown[]) {
    if (name === 'open' || name === 'error') {
      this.emit = emit;
      done(name === 'error' ? (args[0] as Error) : undefined);
    }
    return name === 'error' || emit.call(this, name, ...args);
  };
  stream.open?.();
}

/** Adds the members that both classes have. */
export function addFileMembers(prototype: object, className: string, state: '_readableState' | '_writableState'): void {
  type Stream = FileStream & Record<typeof state, { autoDestroy: boolean }>;
  function stateOf(stream: Stream) {
    if (!(kFile in stream)) throw ERR_INVALID_THIS(className);
    return stream[state];
  }
  const members: ThisType<Stream> = {
    get autoClose() {
      return stateOf(this).autoDestroy;
    },
    set autoClose(value: boolean) {
      stateOf(this).autoDestroy = value;
    },
    get pending() {
      return this.fd === null;
    },
    _construct(done: Done) {
      this[kFile].open(this, done);
    },
    _destroy(error: Error | null, done: Done) {
      this[kFile].close(this, error, done);
    },
  };
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    Object.defineProperty(prototype, name, { ...descriptor, enumerable: 'value' in descriptor });
  }
}
