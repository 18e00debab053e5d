import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../../core/errors/common';
import { checkFunction, checkUint32 } from '../../core/errors/validate';
import type { DirectoryReader, Path } from '../../native/fs';
import { isUtf8, type Options, toOptions, toPath } from './arguments';
import type { Dirent } from './dirent';
import { ERR_DIR_CLOSED, ERR_DIR_CONCURRENT_OPERATION } from './errors';
import { type Form, type Outcome, PROMISE, perform, runSteps, type Steps, SYNC, shaped, step } from './forms';
import { toDirents } from './listing';

const DEFAULT_BUFFER_SIZE = 128;

export class Dir {
  readonly #reader: DirectoryReader;
  readonly #path: Path;
  readonly #encoding: Options['encoding'];
  readonly #bufferSize: number;
  /** In reverse order. */
  #buffered: Dirent[] = [];
  #closed = false;
  /** Asynchronous operations take turns, and this is the last in line. */
  #latest: Promise<unknown> | undefined;

  constructor(reader: DirectoryReader, path: Path, encoding: Options['encoding'], bufferSize: number) {
    if (!reader) throw ERR_MISSING_ARGS('handle');
    this.#reader = reader;
    this.#path = path;
    this.#encoding = encoding;
    this.#bufferSize = bufferSize;
  }

  get path(): Path {
    if (!(#path in this)) throw ERR_INVALID_THIS('Dir');
    return this.#path;
  }

  read(callback?: unknown): Promise<Dirent | null> | undefined {
    if (callback !== undefined && this.#closed) throw ERR_DIR_CLOSED();
    const isReady = callback === undefined && !this.#latest && this.#buffered.length > 0;
    return isReady ? Promise.resolve(this.#buffered.pop() ?? null) : this.#inTurn(this.#read(), callback);
  }

  readSync(): Dirent | null {
    this.#checkIdle();
    return this.#buffered.pop() ?? (runSteps(SYNC, this.#read()) as Dirent | null);
  }

  close(callback?: unknown): Promise<void> | undefined {
    return this.#inTurn(this.#close(), callback);
  }

  closeSync(): void {
    this.#checkIdle();
    runSteps(SYNC, this.#close());
  }

  async *entries(): AsyncGenerator<Dirent> {
    try {
      for (let entry = await this.read(); entry; entry = await this.read()) yield entry;
    } finally {
      await this[Symbol.asyncDispose]();
    }
  }

  [Symbol.asyncIterator](): AsyncGenerator<Dirent> {
    return this.entries();
  }

  [Symbol.dispose](): void {
    if (!this.#closed) this.closeSync();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (!this.#closed) await this.close();
  }

  *#read(): Steps<Dirent | null> {
    if (this.#closed) throw ERR_DIR_CLOSED();
    if (this.#buffered.length === 0) {
      const listing = yield* step((form) =>
        perform(form, 'readDirectory', this.#reader, this.#bufferSize, isUtf8(this.#encoding)),
      );
      this.#buffered = toDirents(listing, this.#path, this.#encoding).reverse();
    }
    return this.#buffered.pop() ?? null;
  }

  *#close(): Steps<void> {
    if (this.#closed) throw ERR_DIR_CLOSED();
    this.#closed = true;
    this.#buffered = [];
    yield* step((form) => perform(form, 'closeDirectory', this.#reader));
  }

  #checkIdle(): void {
    if (this.#closed) throw ERR_DIR_CLOSED();
    if (this.#latest) throw ERR_DIR_CONCURRENT_OPERATION();
  }

  #inTurn<T>(steps: Steps<T>, callback: unknown): Promise<T> | undefined {
    if (callback !== undefined) checkFunction(callback, 'callback');
    const run = () => runSteps(PROMISE, steps) as Promise<T>;
    const turn: Promise<T> = (this.#latest ? this.#latest.then(run, run) : run()).finally(() => {
      if (this.#latest === turn) this.#latest = undefined;
    });
    this.#latest = turn;
    return callback
      ? (runSteps(
          callback,
          step(() => turn),
        ) as undefined)
      : turn;
  }
}

export function opendir(form: Form, path: unknown, options: unknown): Outcome<Dir> {
  if (typeof form !== 'symbol') checkFunction(form, 'callback');
  const directory = toPath(path);
  const { encoding, recursive, bufferSize = DEFAULT_BUFFER_SIZE } = toOptions(options);
  checkUint32(bufferSize, 'options.bufferSize', 1);
  return shaped(
    form,
    (form) => perform(form, 'openDirectory', directory, Boolean(recursive)),
    (reader) => new Dir(reader, directory, encoding, bufferSize),
  );
}
