// watchFile(): compares a file's stats at intervals.

import { allowProxies } from '../../../core/classes/proxied';
import { checkFunction, checkUint32 } from '../../../core/errors/validate';
import { EventEmitter, type Listener } from '../../../core/events/emitter';
import { nextTick } from '../../../core/loop/ticks';
import { clearTimeout, setTimeout, type Timeout } from '../../../core/loop/timers';
import { resolve } from '../../../core/path/posix';
import { type Options, pathText, toPath } from '../arguments';
import { stat } from '../metadata';
import { type AnyStats, emptyStats } from '../stats';

const DEFAULT_INTERVAL = 5007;
const COMPARED = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'] as const;

const watchers = new Map<string, StatWatcher>();

class StatWatcher extends EventEmitter {
  readonly #path: string;
  readonly #interval: number;
  readonly #bigint: boolean;
  #referenced: boolean;
  #stopped = false;
  #timer: Timeout | undefined;
  /** From the last poll that found the file. */
  #previous: AnyStats | undefined;
  #lastErrorCode: string | undefined;

  constructor(path: string, { bigint, interval = DEFAULT_INTERVAL, persistent = true }: Options) {
    super();
    checkUint32(interval, 'interval');
    this.#path = path;
    this.#interval = interval;
    this.#bigint = Boolean(bigint);
    this.#referenced = Boolean(persistent);
    this.#poll();
  }

  #poll(): void {
    const onStats = (error: unknown, stats: unknown) =>
      this.#compare((error as NodeJS.ErrnoException | null)?.code, stats as AnyStats | undefined);
    stat(onStats, this.#path, { bigint: this.#bigint });
  }

  #compare(errorCode: string | undefined, current: AnyStats | undefined): void {
    if (this.#stopped) return;
    this.#timer = setTimeout(() => this.#poll(), this.#interval);
    if (!this.#referenced) this.#timer.unref();

    const previous = this.#previous;
    const changed =
      errorCode !== this.#lastErrorCode ||
      (current && previous && COMPARED.some((key) => current[key] !== previous[key]));
    this.#lastErrorCode = errorCode;
    this.#previous = current ?? previous;
    if (changed) this.emit('change', current ?? emptyStats(this.#bigint), previous ?? emptyStats(this.#bigint));
  }

  stop(): void {
    if (this.#stopped) return;
    this.#stopped = true;
    clearTimeout(this.#timer);
    watchers.delete(this.#path);
    nextTick(() => this.emit('stop'));
  }

  ref(): this {
    this.#referenced = true;
    this.#timer?.ref();
    return this;
  }

  unref(): this {
    this.#referenced = false;
    this.#timer?.unref();
    return this;
  }
}
allowProxies(StatWatcher);

const toKey = (path: unknown) => resolve(pathText(toPath(path)));

export function watchFile(path: unknown, options: unknown, listener: unknown): StatWatcher {
  const key = toKey(path);
  const hasOptions = typeof options === 'object' && options !== null;
  const onChange = hasOptions ? listener : (options ?? listener);
  checkFunction(onChange, 'listener');
  const watcher = watchers.getOrInsertComputed(key, () => new StatWatcher(key, hasOptions ? (options as Options) : {}));
  return watcher.on('change', onChange);
}

export function unwatchFile(path: unknown, listener: unknown): void {
  const watcher = watchers.get(toKey(path));
  if (typeof listener === 'function') watcher?.off('change', listener as Listener);
  else watcher?.removeAllListeners('change');
  if (watcher?.listenerCount('change') === 0) watcher.stop();
}
