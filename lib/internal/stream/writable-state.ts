import { Queue } from '../queue';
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
  readonly lifecycle: Lifecycle;
  objectMode = false;
  highWaterMark = 0;
  decodeStrings = true;
  defaultEncoding: BufferEncoding = 'utf8';
  /** How much has been accepted and not written yet, the write in progress included. */
  length = 0;
  /** The writes that wait their turn. Most streams never need it. */
  backlog: Queue<BufferedWrite> | undefined;
  corked = 0;
  needDrain = false;
  writing = false;
  /** Inside a call of _write(), _writev() or _final(). */
  sync = true;
  bufferProcessing = false;
  /** The size and the callback of the write in progress. */
  writelen = 0;
  writecb: Callback | null = null;
  /** What _write() is given to call back. It is made for the first write. */
  onwrite: Callback | undefined;
  receipt: Receipt | undefined;
  /** How many callbacks must be called before 'finish'. */
  pendingcb = 0;
  ending = false;
  ended = false;
  finalCalled = false;
  prefinished = false;
  finished = false;
  endCallbacks: Callback[] | undefined;
  /** False on a duplex whose writable side is switched off. */
  writable: boolean | undefined;

  constructor(options?: DuplexOptions | null, stream?: object, isDuplex?: boolean) {
    this.lifecycle = siblingLifecycle(stream, '_readableState') ?? new Lifecycle(options);
    if (options == null) {
      this.highWaterMark = getDefaultHighWaterMark(false);
      return;
    }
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
