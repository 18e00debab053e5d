import { callableClass } from '../../core/classes/callable';
import { lazy } from '../../core/library/lazy';
import { beginReading, Readable } from './readable';
import { ReadableState } from './readable-state';
import { setUp } from './setup';
import type { BufferedWrite, Callback, DuplexOptions } from './types';
import { fromWeb, toWeb } from './web';
import { adoptWriteHooks, beginWriting, Writable } from './writable';
import { WritableState } from './writable-state';

export type { DuplexOptions };

const conversion = lazy(() => require(import('./duplex-from')));

type WritableProperties = Pick<Writable, Extract<keyof Writable, `writable${string}`>>;

// These come from Writable.prototype, below. They are declared as methods so that subclasses can override them.
// biome-ignore lint/correctness/noUnusedVariables: it merges with the class
interface DuplexMembers extends WritableProperties {
  _writableState: WritableState;
  allowHalfOpen: boolean;
  _write(chunk: unknown, encoding: string, callback: Callback): void;
  _writev?(chunks: BufferedWrite[], callback: Callback): void;
  _final?(callback: Callback): void;
  write(chunk: unknown, encoding?: string | Callback | null, callback?: Callback): boolean;
  end(chunk?: unknown, encoding?: string | Callback | null, callback?: Callback): this;
  cork(): void;
  uncork(): void;
  setDefaultEncoding(encoding: string): this;
}

class DuplexMembers extends Readable {
  static override from(body: unknown): DuplexMembers {
    return conversion().duplexFrom(body, 'body');
  }

  static override fromWeb(pair: unknown, options?: unknown): DuplexMembers {
    return fromWeb().duplexFromWeb(pair, options) as DuplexMembers;
  }

  static override toWeb(duplex: unknown, options?: unknown): never {
    return toWeb().duplexToWeb(duplex, options) as never;
  }
}

function begin(stream: DuplexMembers): void {
  beginReading(stream);
  beginWriting(stream);
}

export function initDuplex(stream: DuplexMembers, options: DuplexOptions | undefined): void {
  const reading = new ReadableState(undefined, stream, true);
  stream._readableState = reading;
  const writing = new WritableState(undefined, stream, true, reading.lifecycle);
  stream._writableState = writing;
  stream.allowHalfOpen = true;
  if (options) configure(stream, options);
  setUp(stream, options, begin);
}

function configure(stream: DuplexMembers, options: DuplexOptions): void {
  const { _readableState: reading, _writableState: writing } = stream;
  reading.configure(options, true);
  writing.configure(options, true);
  if (options.allowHalfOpen === false) stream.allowHalfOpen = false;
  if (options.readable === false) {
    reading.readable = false;
    reading.ended = reading.endEmitted = true;
  }
  if (options.writable === false) {
    writing.writable = false;
    writing.ending = writing.ended = writing.finished = true;
  }
  if (typeof options.read === 'function') stream._read = options.read;
  adoptWriteHooks(stream, options);
}

export type Duplex = DuplexMembers;
export const Duplex = callableClass(function Duplex(this: DuplexMembers, options?: DuplexOptions): unknown {
  if (!(this instanceof Duplex)) return Reflect.construct(Duplex, [options]);
  initDuplex(this, options);
}, DuplexMembers);

for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (name === 'destroy' || !(name in Readable.prototype)) Object.defineProperty(Duplex.prototype, name, descriptor);
}
