import { allowProxies } from '../../../core/classes/proxied';
import { addAbortListener } from '../../../core/events/abort-listener';
import { EventEmitter, type Listener } from '../../../core/events/emitter';
import { nextTick } from '../../../core/loop/ticks';
import { closeOwned, setOwner } from '../../../core/process/handles';
import * as native from '../../../native/fs-watch';
import * as resource from '../../../native/resource';
import { decode, isUtf8, type Options, toBoolean, toOptions, toPath } from '../arguments';
import { toIgnored } from './ignore';

function withFilename(error: unknown): unknown {
  const failure = error as NodeJS.ErrnoException;
  return Object.assign(failure, { filename: failure.path });
}

export class FSWatcher extends EventEmitter {
  #id: resource.ResourceId = 0;
  #abortSubscription: Disposable | undefined;

  constructor(path: unknown, { encoding, ignore, persistent, recursive, signal, throwIfNoEntry }: Options) {
    super();
    const file = toPath(path, 'filename');
    const isPersistent = toBoolean(persistent ?? undefined, 'options.persistent', true);
    const isRecursive = toBoolean(recursive ?? undefined, 'options.recursive');
    const isIgnored = ignore === undefined || ignore === null ? undefined : toIgnored(ignore);
    try {
      this.#id = native.watch(file, isRecursive, isUtf8(encoding), (error, renamed, name) => {
        if (error) this.emit('error', withFilename(error));
        else if (!isIgnored?.(decode(name, 'utf8') as string))
          this.emit('change', renamed ? 'rename' : 'change', decode(name, encoding));
      });
    } catch (error) {
      if (throwIfNoEntry === false && (error as NodeJS.ErrnoException).code === 'ENOENT') return;
      throw withFilename(error);
    }
    setOwner(this.#id, this);
    if (!isPersistent) this.unref();
    if (signal) this.#abortSubscription = addAbortListener(signal, () => this.close());
  }

  close(): void {
    if (this.#id === 0) return;
    closeOwned(this.#id);
    this.#id = 0;
    this.#abortSubscription?.[Symbol.dispose]();
    nextTick(() => this.emit('close'));
  }

  ref(): this {
    resource.setReferenced(this.#id, true);
    return this;
  }

  unref(): this {
    resource.setReferenced(this.#id, false);
    return this;
  }
}
allowProxies(FSWatcher);

export function watch(path: unknown, options: unknown, listener: unknown): FSWatcher {
  const onChange = typeof options === 'function' ? options : listener;
  const watcher = new FSWatcher(path, toOptions(options));
  if (onChange) watcher.on('change', onChange as Listener);
  return watcher;
}
