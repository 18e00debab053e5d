// Utf8Stream: a lean writer for logs. It does one thing to its file at a time, and #advance() picks the next.

import { Buffer } from '../../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_STATE } from '../../../core/errors/common';
import { checkFunction, checkString } from '../../../core/errors/validate';
import { EventEmitter } from '../../../core/events/emitter';
import { nextTick } from '../../../core/loop/ticks';
import { clearInterval, setInterval, setTimeout, type Timeout } from '../../../core/loop/timers';
import { dirname } from '../../../core/path/posix';
import { isUint8Array } from '../../../core/util/types';
import { pathText, toPath } from '../arguments';
import { Backlog, type Batch } from './backlog';
import type { Done } from './file';
import { type Settings, toSettings } from './utf8-options';

const HIGH_WATER_MARK = 16 * 1024;
const RETRY_DELAY_MS = 100;
const NO_FILE = -1;
const STDERR = 2;

function sleep(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** Pipes and terminals have nothing to sync. */
function unlessUnsyncable(error: NodeJS.ErrnoException | null): Error | null {
  return error?.code === 'EINVAL' || error?.code === 'EBADF' ? null : error;
}

export class Utf8Stream extends EventEmitter {
  readonly #settings: Settings;
  readonly #backlog: Backlog;
  readonly #flushTimer: Timeout | undefined;
  #fd = NO_FILE;
  #file: string | undefined;
  #state: 'open' | 'ending' | 'destroyed' | 'closed' = 'open';
  #isBusy = false;
  #bytesInFlight = 0;
  #mustOpen = false;
  #mustFlush = false;
  #owesDrain = false;
  #isDrainQueued = false;
  #flushCallbacks: Done[] = [];

  constructor(options?: unknown) {
    super();
    this.#settings = toSettings(options);
    const { target, maxWrite, periodicFlush } = this.#settings;
    this.#backlog = new Backlog(maxWrite);
    if (typeof target === 'number') {
      this.#fd = target;
      nextTick(() => this.emit('ready'));
    } else {
      this.#file = target;
      this.#open();
    }
    if (periodicFlush > 0) this.#flushTimer = setInterval(() => this.flush(), periodicFlush).unref();
  }

  get fd(): number {
    return this.#fd;
  }
  get file(): string | undefined {
    return this.#file;
  }
  get writing(): boolean {
    return this.#isBusy;
  }

  static {
    for (const name of [
      'append',
      'contentMode',
      'fsync',
      'maxLength',
      'minLength',
      'mkdir',
      'mode',
      'periodicFlush',
      'sync',
    ] as const) {
      Object.defineProperty(Utf8Stream.prototype, name, {
        configurable: true,
        get(this: Utf8Stream) {
          return this.#settings[name];
        },
      });
    }
  }

  write(data: unknown): boolean {
    this.#checkUsable();
    const { contentMode, maxLength, minLength } = this.#settings;
    if (contentMode === 'utf8') checkString(data, 'data');
    else if (!isUint8Array(data)) throw ERR_INVALID_ARG_TYPE('data', 'Buffer', data);
    const size = Buffer.byteLength(data);
    if (maxLength > 0 && this.#unwritten + size > maxLength) {
      this.emit('drop', data);
    } else if (size > 0) {
      this.#backlog.add(data, size);
      this.#advance();
    }
    return this.#unwritten < Math.max(minLength, HIGH_WATER_MARK);
  }

  flush(callback?: unknown): void {
    if (callback !== undefined) checkFunction(callback, 'cb');
    if (this.#isDestroyed) {
      if (!callback) this.#checkUsable();
      else callback(ERR_INVALID_STATE('Utf8Stream is destroyed'));
      return;
    }
    if (callback) this.#flushCallbacks.push(callback);
    this.#mustFlush = true;
    this.#owesDrain = true;
    this.#advance();
  }

  flushSync(): void {
    this.#checkUsable();
    if (this.#fd === NO_FILE) throw ERR_INVALID_STATE('Invalid file descriptor');
    for (let batch = this.#backlog.take(); batch; batch = this.#backlog.take()) this.#writeBlocking(batch);
  }

  reopen(file?: unknown): void {
    this.#checkUsable();
    if (this.#state === 'ending') return;
    if (!this.#file) throw ERR_INVALID_STATE('Unable to reopen a file descriptor, you must pass a file to Utf8Stream');
    if (file) this.#file = pathText(toPath(file, 'file'));
    this.#mustOpen = true;
    this.#owesDrain = true;
    this.#advance();
  }

  end(): void {
    this.#checkUsable();
    this.#state = 'ending';
    this.#advance();
  }

  destroy(): void {
    if (this.#isDestroyed) return;
    this.#state = 'destroyed';
    this.#advance();
  }

  [Symbol.dispose](): void {
    this.destroy();
  }

  get #unwritten(): number {
    return this.#backlog.size + this.#bytesInFlight;
  }

  get #isDestroyed(): boolean {
    return this.#state === 'destroyed' || this.#state === 'closed';
  }

  #checkUsable(): void {
    if (this.#isDestroyed) throw ERR_INVALID_STATE('Utf8Stream is destroyed');
  }

  #hasDueBatch(): boolean {
    const { size } = this.#backlog;
    if (size === 0 || this.#fd === NO_FILE) return false;
    if (this.#mustFlush || this.#state === 'ending') return true;
    return this.#state === 'open' && size >= this.#settings.minLength;
  }

  #advance(): void {
    while (!this.#isBusy && this.#state !== 'closed') {
      if (this.#mustOpen && this.#state !== 'destroyed') this.#open();
      else if (this.#hasDueBatch()) {
        if (!this.#writeNext()) return;
      } else if (this.#mustFlush) this.#finishFlush();
      else if (this.#state !== 'open') this.#close();
      else {
        this.#queueDrain();
        return;
      }
    }
  }

  /** Marks the stream busy until the function that it returns is called. A failure stops the work until the next call. */
  #occupy(): Done {
    this.#isBusy = true;
    return (error) => {
      this.#isBusy = false;
      if (error) this.#fail(error);
      else this.#advance();
    };
  }

  #fail(error: Error): void {
    this.#mustFlush = false;
    for (const callback of this.#flushCallbacks.splice(0)) callback(error);
    if (this.#state === 'destroyed') this.#advance();
    this.emit('error', error);
  }

  #queueDrain(): void {
    if (!this.#owesDrain || this.#isDrainQueued) return;
    this.#isDrainQueued = true;
    nextTick(() => {
      this.#isDrainQueued = false;
      if (this.#isBusy || this.#state !== 'open') return;
      this.#owesDrain = false;
      this.emit('drain');
    });
  }

  #open(): void {
    const { fs, append, mkdir, mode, sync } = this.#settings;
    const file = this.#file as string;
    const flags = append ? 'a' : 'w';
    const adopt = (fd: number) => {
      if (this.#fd !== NO_FILE) fs.close(this.#fd, (error) => error && this.emit('error', error));
      this.#fd = fd;
      nextTick(() => this.#isDestroyed || this.emit('ready'));
    };
    this.#mustOpen = false;
    if (sync) {
      try {
        if (mkdir) fs.mkdirSync(dirname(file), { recursive: true });
        adopt(fs.openSync(file, flags, mode));
      } catch (error) {
        this.#fail(error as Error);
        throw error;
      }
      return;
    }
    const done = this.#occupy();
    const open = () =>
      fs.open(file, flags, mode, (error, fd) => {
        if (!error) adopt(fd);
        done(error);
      });
    if (mkdir) fs.mkdir(dirname(file), { recursive: true }, (error) => (error ? done(error) : open()));
    else open();
  }

  #mayRetry(error: NodeJS.ErrnoException, batch: Batch): boolean {
    return (
      (error.code === 'EAGAIN' || error.code === 'EBUSY') && this.#settings.retry(error, batch.size, this.#backlog.size)
    );
  }

  /** Returns the error if the file could not be synced. */
  #recordWrite(batch: Batch, count: number = batch.size): Error | undefined {
    batch.consume(count);
    this.#owesDrain = true;
    try {
      if (this.#settings.fsync && batch.size === 0) this.#settings.fs.fsyncSync(this.#fd);
    } catch (error) {
      return error as Error;
    }
    this.emit('write', count);
    return undefined;
  }

  /** What it cannot write goes back to the backlog. */
  #writeBlocking(batch: Batch): void {
    while (batch.size > 0) {
      try {
        const failure = this.#recordWrite(batch, this.#settings.fs.writeSync(this.#fd, batch.data as string));
        if (failure) throw failure;
      } catch (error) {
        if (!this.#mayRetry(error as Error, batch)) {
          if (batch.size > 0) this.#backlog.putBack(batch);
          throw error;
        }
        sleep(RETRY_DELAY_MS);
      }
    }
  }

  /** Returns false if it has failed. */
  #writeNext(): boolean {
    const batch = this.#backlog.take() as Batch;
    batch.isSealed = true;
    if (!this.#settings.sync) {
      this.#writeInBackground(batch, this.#occupy());
      return true;
    }
    try {
      this.#writeBlocking(batch);
      return true;
    } catch (error) {
      this.#fail(error as Error);
      return false;
    }
  }

  #writeInBackground(batch: Batch, done: Done): void {
    const again = () => this.#writeInBackground(batch, done);
    this.#bytesInFlight = batch.size;
    this.#settings.fs.write(this.#fd, batch.data as string, (error, count) => {
      if (error && !this.#isDestroyed && this.#mayRetry(error, batch)) {
        setTimeout(again, RETRY_DELAY_MS);
        return;
      }
      this.#bytesInFlight = 0;
      const failure = error ?? this.#recordWrite(batch, count);
      if (error) this.#backlog.putBack(batch);
      if (failure || batch.size === 0) done(failure);
      else again();
    });
  }

  #sync(done: Done): void {
    const { fs, fsync } = this.#settings;
    if (fsync || this.#fd === NO_FILE) nextTick(done, null);
    else fs.fsync(this.#fd, (error) => done(unlessUnsyncable(error)));
  }

  #finishFlush(): void {
    this.#mustFlush = false;
    const callbacks = this.#flushCallbacks.splice(0);
    if (callbacks.length === 0) return;
    const done = this.#occupy();
    this.#sync((error) => {
      for (const callback of callbacks) callback(error);
      done();
    });
  }

  #close(): void {
    const hasEnded = this.#state === 'ending';
    this.#state = 'closed';
    clearInterval(this.#flushTimer);
    const onClosed: Done = (error) => {
      if (error) this.emit('error', error);
      else if (hasEnded) this.emit('finish');
      this.emit('close');
    };
    this.#sync(() => (this.#fd > STDERR ? this.#settings.fs.close(this.#fd, onClosed) : onClosed()));
  }
}
