import { Queue } from '../../core/util/queue';
import { chooseEncoding, chooseHighWaterMark, getDefaultHighWaterMark } from './defaults';
import { exposeLifecycle, Lifecycle, type SideState, siblingLifecycle } from './lifecycle';
import type { BufferedWrite, Callback, DuplexOptions } from './types';

/** Writes that completed at once and share a callback, which one tick calls for all of them. */
export interface Receipt {
  callback: Callback;
  count: number;
}

export interface WritableState extends SideState {}

/** A stream's `_writableState`. Packages read the fields, so their names are Node's. */
export class WritableState {
  // Only declared, and set all at once, as ReadableState's are.
  declare readonly lifecycle: Lifecycle;
  declare objectMode: boolean;
  declare highWaterMark: number;
  declare decodeStrings: boolean;
  declare defaultEncoding: BufferEncoding;
  /** How much has been accepted and not written yet, the write in progress included. */
  declare length: number;
  /** The writes that wait their turn. Most streams never need it. */
  declare backlog: Queue<BufferedWrite> | undefined;
  declare corked: number;
  declare needDrain: boolean;
  declare writing: boolean;
  /** Inside a call of _write(), _writev() or _final(). */
  declare sync: boolean;
  declare bufferProcessing: boolean;
  /** The size and the callback of the write in progress. */
  declare writelen: number;
  declare writecb: Callback | null;
  /** What _write() is given to call back. It is made for the first write. */
  declare onwrite: Callback | undefined;
  declare receipt: Receipt | undefined;
  /** How many callbacks must be called before 'finish'. */
  declare pendingcb: number;
  declare ending: boolean;
  declare ended: boolean;
  declare finalCalled: boolean;
  declare prefinished: boolean;
  declare finished: boolean;
  declare endCallbacks: Callback[] | undefined;
  /** False on a duplex whose writable side is switched off. */
  declare writable: boolean | undefined;

  constructor(options?: DuplexOptions | null, stream?: object, isDuplex?: boolean, shared?: Lifecycle) {
    const lifecycle = shared ?? siblingLifecycle(stream, '_readableState') ?? new Lifecycle();
    const highWaterMark = getDefaultHighWaterMark(false);
    this.lifecycle = lifecycle;
    this.highWaterMark = highWaterMark;
    this.defaultEncoding = 'utf8';
    this.length = this.corked = this.writelen = this.pendingcb = 0;
    this.sync = this.decodeStrings = true;
    this.objectMode = this.needDrain = this.writing = this.bufferProcessing = false;
    this.ending = this.ended = this.finalCalled = this.prefinished = this.finished = false;
    this.writecb = null;
    this.backlog = this.onwrite = this.receipt = this.endCallbacks = this.writable = undefined;
    if (options) this.configure(options, isDuplex);
  }

  configure(options: DuplexOptions, isDuplex?: boolean): void {
    this.lifecycle.configure(options);
    this.objectMode = Boolean(options.objectMode || (isDuplex && options.writableObjectMode));
    const ownMark = isDuplex ? options.writableHighWaterMark : undefined;
    this.highWaterMark = chooseHighWaterMark(options.highWaterMark, ownMark, 'writableHighWaterMark', this.objectMode);
    this.decodeStrings = options.decodeStrings !== false;
    this.defaultEncoding = chooseEncoding(options.defaultEncoding);
  }

  get bufferedRequestCount(): number {
    return this.backlog === undefined ? 0 : this.backlog.size;
  }

  get buffered(): BufferedWrite[] {
    return this.getBuffer();
  }

  getBuffer(): BufferedWrite[] {
    return this.backlog?.toArray() ?? [];
  }

  sizeOf(chunk: unknown): number {
    return this.objectMode ? 1 : (chunk as Buffer | string).length;
  }

  postpone(write: BufferedWrite): void {
    this.backlog ??= new Queue();
    this.backlog.push(write);
  }

  reopen(): void {
    this.finalCalled = this.prefinished = false;
    this.ending = this.ended = this.finished = this.writable === false;
  }
}
exposeLifecycle(WritableState.prototype);
