import { defineCodec } from '../../../core/classes/codecs';
import { allowProxies, unproxied } from '../../../core/classes/proxied';
import { ERR_INVALID_STATE } from '../../../core/errors/common';
import { EventEmitter } from '../../../core/events/emitter';
import { lazy } from '../../../core/library/lazy';
import { packDescriptor, unpackDescriptor } from '../../../native/port';
import type { Readable } from '../../../streams/node/readable';
import type { ReadableStream } from '../../../streams/web/streams';
import { readFile } from '../contents';
import * as descriptors from '../descriptors';
import { ERR_NOT_A_FILE_HANDLE } from '../errors';
import { type Form, type Operation, PROMISE, promiseForm, shaped } from '../forms';
import { fchmod, fchown, fstat, futimes } from '../metadata';
import { classes } from '../on-demand';
import { writeFile } from './write-file';

const readline = lazy(() => require(import('../../readline/public')).readline);
const web = lazy(() => require(import('./web-stream')));

const CLOSED = -1;

const forgotten = lazy(
  () =>
    new FinalizationRegistry<number>((fd) => {
      descriptors.close(() => {}, fd);
      process.emitWarning(`Closing file descriptor ${fd} on garbage collection. Close each FileHandle explicitly.`);
    }),
);

const streams = new WeakMap<FileHandle, Set<object>>();

/** The file streams that are open on a handle, which cannot be transferred from under them. */
export const streamsOf = (handle: FileHandle): Set<object> => streams.getOrInsertComputed(handle, () => new Set());

const closeDescriptor = promiseForm(descriptors.close);

/** The methods that are an operation on the descriptor, with the system call that their errors name. */
const METHODS = {
  appendFile: [writeFile, 'writeFile'],
  chmod: [fchmod, 'fchmod'],
  chown: [fchown, 'fchown'],
  datasync: [descriptors.fdatasync, 'fdatasync'],
  sync: [descriptors.fsync, 'fsync'],
  read: [descriptors.read, 'read'],
  readv: [descriptors.readv, 'readv'],
  readFile: [readFile, 'readFile'],
  stat: [fstat, 'fstat'],
  truncate: [descriptors.ftruncate, 'ftruncate'],
  utimes: [futimes, 'futimes'],
  write: [descriptors.write, 'write'],
  writev: [descriptors.writev, 'writev'],
  writeFile: [writeFile, 'writeFile'],
} satisfies Record<string, [Operation, string]>;

export interface FileHandle extends Record<keyof typeof METHODS, (...args: unknown[]) => Promise<unknown>> {}
export class FileHandle extends EventEmitter {
  #fd: number;
  /** The descriptor outlives these, so that none of them meets another file under its number. */
  #running = 0;
  #onIdle: (() => void) | undefined;
  #closing: Promise<void> | undefined;
  #hasWebStream = false;
  #wasTransferred = false;

  static {
    defineCodec(module.id, FileHandle, {
      refuseTransfer: (handle) =>
        handle.#running > 0 || handle.#fd === CLOSED || handle.#hasWebStream || streamsOf(handle).size > 0
          ? 'Cannot transfer FileHandle while in use'
          : undefined,
      pack(handle) {
        const parcel = packDescriptor(handle.#fd);
        handle.#fd = CLOSED;
        handle.#wasTransferred = true;
        handle.#closing = Promise.resolve();
        forgotten().unregister(handle);
        return parcel;
      },
      unpack: (parcel) => new FileHandle(unpackDescriptor(parcel)),
    });
  }

  constructor(fd: number) {
    super();
    this.#fd = fd;
    forgotten().register(this, fd, this);
  }

  get fd(): number {
    return this.#fd;
  }

  /** Bound, since it is often passed on as a callback. */
  close = (): Promise<void> => {
    if (this.#closing) return this.#closing.catch(() => {});
    const fd = this.#fd;
    this.#fd = CLOSED;
    forgotten().unregister(this);
    this.#closing = new Promise((resolve) => {
      this.#onIdle = () => resolve(closeDescriptor(fd));
    });
    if (this.#running === 0) this.#onIdle?.();
    this.emit('close');
    return this.#closing;
  };

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  createReadStream(options?: object) {
    return new (classes.ReadStream())(undefined, { ...options, fd: this });
  }

  createWriteStream(options?: object) {
    return new (classes.WriteStream())(undefined, { ...options, fd: this });
  }

  readLines(options?: object): object {
    const input = this.createReadStream(options) as Readable;
    return readline().createInterface({ input, crlfDelay: Number.POSITIVE_INFINITY });
  }

  readableWebStream(options?: unknown): ReadableStream {
    if (this.#fd === CLOSED) throw ERR_INVALID_STATE('The FileHandle is closed');
    if (this.#hasWebStream) throw ERR_INVALID_STATE('The FileHandle is locked');
    const stream = web().readableWebStream(this, options);
    this.#hasWebStream = true;
    return stream;
  }

  /** The promise form of an operation whose first argument is a descriptor, for a handle's. */
  static adapt(operation: Operation, syscall: string): (handle: FileHandle, args: unknown[]) => Promise<unknown> {
    const run = promiseForm(operation);
    return async (handle, args) => {
      if (!(#fd in Object(handle))) throw ERR_NOT_A_FILE_HANDLE();
      if (handle.#fd === CLOSED) {
        const message = handle.#wasTransferred ? 'The FileHandle has been transferred' : 'file closed';
        throw Object.assign(new Error(message), { code: 'EBADF', syscall });
      }
      handle.#running++;
      try {
        return await run(handle.#fd, ...args);
      } finally {
        if (--handle.#running === 0) handle.#onIdle?.();
      }
    };
  }
}
allowProxies(FileHandle);

for (const [name, [operation, syscall]] of Object.entries(METHODS)) {
  const run = FileHandle.adapt(operation, syscall);
  const value = function (this: FileHandle, ...args: unknown[]) {
    return run(unproxied(this), args);
  };
  Object.defineProperty(value, 'name', { value: name });
  Object.defineProperty(FileHandle.prototype, name, { value, writable: true, configurable: true });
}

export function open(_form: Form, path: unknown, flags?: unknown, mode?: unknown) {
  return shaped(
    PROMISE,
    (form) => descriptors.open(form, path, flags, mode),
    (fd) => new FileHandle(fd),
  );
}

/** The promise form of an operation that takes a handle in place of a path. */
export function acceptingHandle(operation: Operation): (...args: unknown[]) => Promise<unknown> {
  const onPath = promiseForm(operation);
  const onHandle = FileHandle.adapt(operation, operation.name);
  const run = (file: unknown, ...args: unknown[]) =>
    file instanceof FileHandle ? onHandle(unproxied(file), args) : onPath(file, ...args);
  return Object.defineProperty(run, 'name', { value: operation.name });
}
