// Operations on a whole file. Each is one trip to the thread pool, unless an option needs JavaScript in between.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkBytes } from '../../core/errors/validate';
import type { CancelFlag, Path } from '../../native/fs';
import { abortable } from './abort';
import {
  decode,
  encodeAs,
  isUtf8,
  type Options,
  toBoolean,
  toFlags,
  toMode,
  toModeBits,
  toOptions,
  toPath,
  toPathOrFd,
} from './arguments';
import { checkData, toSize } from './descriptors';
import { type Form, type Outcome, perform, runSteps, type Steps, SYNC, shaped, step } from './forms';
import { fstat } from './metadata';
import { publicFs } from './on-demand';

export type Data = string | NodeJS.ArrayBufferView;

/** A path is opened for the steps and then closed. A descriptor stays open. */
export function* withDescriptor<T>(
  file: Path | number,
  flags: number,
  mode: number,
  use: (fd: number) => Steps<T>,
): Steps<T> {
  if (typeof file === 'number') return yield* use(file);
  const fd = yield* step((form) => perform(form, 'open', file, flags, mode));
  try {
    return yield* use(fd);
  } finally {
    yield* step((form) => perform(form, 'close', fd));
  }
}

function* readIntoGiven(fd: number, { buffer, encoding }: Options): Steps<string | Buffer> {
  const { size } = yield* step((form) => fstat(form, fd));
  const view: unknown = typeof buffer === 'function' ? buffer(size) : buffer;
  checkBytes(view, 'options.buffer');
  const readInto = (into: NodeJS.ArrayBufferView, at: number) =>
    step((form) => perform(form, 'read', fd, into, at, into.byteLength - at, -1));

  let filled = 0;
  for (let count = -1; count !== 0 && filled < view.byteLength; filled += count) count = yield* readInto(view, filled);
  if (filled === view.byteLength && (yield* readInto(new Uint8Array(1), 0)) > 0)
    throw ERR_INVALID_ARG_VALUE('options.buffer', view, 'is too small to contain the entire file');
  return encodeAs(new FastBuffer(view.buffer as ArrayBuffer, view.byteOffset, filled), encoding);
}

export function readFile(form: Form, path: unknown, given?: unknown): Outcome<string | Buffer> {
  const options = toOptions(given);
  const { encoding } = options;
  const file = toPathOrFd(path);
  const flags = toFlags(options.flag);
  const asText = Boolean(encoding) && isUtf8(encoding);
  // With fewer calls on the stack, an error is made and thrown sooner.
  if (form === SYNC && options.buffer === undefined)
    return decode(perform(SYNC, 'readFile', file, flags, undefined, asText) as Parameters<typeof decode>[0], encoding);
  return abortable(form, options.signal, (form, cancel) => {
    if (options.buffer !== undefined)
      return runSteps(
        form,
        withDescriptor(file, flags, 0o666, (fd) => readIntoGiven(fd, options)),
      );
    return shaped(
      form,
      (form) => perform(form, 'readFile', file, flags, cancel, asText),
      (output) => decode(output, encoding),
    );
  });
}

/** What writeFile() and appendFile() make of their arguments. */
export interface Destination {
  file: Path | number;
  flags: number;
  mode: number;
  flush: boolean;
  options: Options;
}

export function toDestination(path: unknown, given: unknown, defaultFlag: string): Destination {
  const options = toOptions(given);
  const flush = toBoolean(options.flush ?? undefined, 'options.flush');
  return {
    file: toPathOrFd(path),
    flags: toFlags(options.flag || defaultFlag),
    mode: toMode(options.mode, 0o666),
    flush,
    options,
  };
}

export function writeWhole(form: Form, { file, flags, mode, options }: Destination, data: Data, cancel: CancelFlag) {
  if (typeof data !== 'string') return perform(form, 'writeFile', file, data, flags, mode, cancel);
  if (isUtf8(options.encoding)) return perform(form, 'writeTextFile', file, data, flags, mode, cancel);
  return perform(form, 'writeFile', file, Buffer.from(data, options.encoding as BufferEncoding), flags, mode, cancel);
}

/** Through the public functions, which programs wrap to watch or skip their flushes. */
export function flushStep(fd: number): Steps<void> {
  return step((form) =>
    form === SYNC
      ? publicFs().fsyncSync(fd)
      : shaped(
          form,
          (done) => publicFs().fsync(fd, done as () => void),
          () => {},
        ),
  );
}

export function store(form: Form, destination: Destination, data: unknown): Outcome<void> {
  checkData(data, 'data');
  if (form === SYNC && !destination.flush) return writeWhole(SYNC, destination, data, undefined);
  return abortable(form, destination.options.signal, (form, cancel) => {
    if (!destination.flush) return writeWhole(form, destination, data, cancel);
    const steps = withDescriptor(destination.file, destination.flags, destination.mode, function* (fd) {
      yield* step((form) => writeWhole(form, { ...destination, file: fd }, data, cancel));
      yield* flushStep(fd);
    });
    return runSteps(form, steps);
  });
}

export function writeFile(form: Form, path: unknown, data: unknown, options?: unknown) {
  return store(form, toDestination(path, options, 'w'), data);
}

export function appendFile(form: Form, path: unknown, data: unknown, options?: unknown) {
  return store(form, toDestination(path, options, 'a'), data);
}

export function truncate(form: Form, path: unknown, length?: unknown) {
  const size = toSize(length);
  return perform(form, 'truncate', toPath(path), size);
}

export function copyFile(form: Form, source: unknown, destination: unknown, mode?: unknown) {
  return perform(form, 'copyFile', toPath(source, 'src'), toPath(destination, 'dest'), toModeBits(mode));
}
