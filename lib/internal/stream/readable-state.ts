import { Buffer } from '../buffer/buffer';
import type { StringDecoder } from '../buffer/string-decoder';
import { lazy } from '../lazy';
import { Queue } from '../queue';
import { chooseEncoding, chooseHighWaterMark, getDefaultHighWaterMark } from './defaults';
import { exposeLifecycle, Lifecycle, type SideState, siblingLifecycle } from './lifecycle';
import type { Destination, DuplexOptions } from './types';

const decoding = lazy<typeof import('../buffer/string-decoder')>(() => require('../buffer/string-decoder'));

const NO_PIPES: readonly Destination[] = Object.freeze([]);

export interface ReadableState extends SideState {}

/** A stream's `_readableState`. Packages read the fields, so their names are Node's. */
export class ReadableState {
  readonly lifecycle: Lifecycle;
  objectMode = false;
  highWaterMark = 0;
  chunks = new Queue<unknown>();
  /** How much is queued: bytes, characters once decoded, or objects. */
  length = 0;
  /** Null until a consumer chooses between 'data' events and read(). */
  flowing: boolean | null = null;
  /** Whether the user's last word was pause(). */
  paused = false;
  /** push(null) has been called. */
  ended = false;
  endEmitted = false;
  /** _read() has been called and has not pushed yet. */
  reading = false;
  /** Inside _read(), or before its first call: a push must not reach listeners yet. */
  sync = true;
  /** The consumer came up short, and is owed a 'readable' event. */
  needReadable = false;
  emittedReadable = false;
  readableListening = false;
  resumeScheduled = false;
  /** A tick that fills the queue is scheduled. */
  readingMore = false;
  dataEmitted = false;
  /** False on a duplex whose readable side is switched off. */
  readable: boolean | undefined;
  defaultEncoding: BufferEncoding = 'utf8';
  encoding: BufferEncoding | null = null;
  decoder: StringDecoder | null = null;
  /** Replaced, never edited. */
  pipes = NO_PIPES;
  /** The destinations that are full. It is a Set once there have been two pipes. */
  awaitDrainWriters: Destination | Set<Destination> | null = null;

  constructor(options?: DuplexOptions | null, stream?: object, isDuplex?: boolean) {
    this.lifecycle = (isDuplex ? undefined : siblingLifecycle(stream, '_writableState')) ?? new Lifecycle(options);
    if (options == null) {
      this.highWaterMark = getDefaultHighWaterMark(false);
      return;
    }
    this.objectMode = Boolean(options.objectMode || (isDuplex && options.readableObjectMode));
    const ownMark = isDuplex ? options.readableHighWaterMark : undefined;
    this.highWaterMark = chooseHighWaterMark(options.highWaterMark, ownMark, 'readableHighWaterMark', this.objectMode);
    this.defaultEncoding = chooseEncoding(options.defaultEncoding);
    if (options.encoding) {
      this.decodeAs(options.encoding);
      this.encoding = options.encoding;
    }
  }

  get buffer(): unknown[] {
    return this.chunks.toArray();
  }

  get pipesCount(): number {
    return this.pipes.length;
  }

  get wantsMore(): boolean {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  /** Applies to what is already queued, too. */
  decodeAs(encoding: BufferEncoding | undefined): void {
    const decoder = new (decoding().StringDecoder)(encoding);
    this.decoder = decoder;
    this.encoding = decoder.encoding as BufferEncoding;
    if (this.length === 0) return;
    let text = '';
    for (const chunk of this.chunks.drain()) text += decoder.write(chunk as Buffer);
    if (this.ended) text += decoder.end();
    this.length = 0;
    if (text !== '') this.enqueue(text, false);
  }

  enqueue(chunk: unknown, atFront: boolean): void {
    this.length += this.objectMode ? 1 : (chunk as Buffer | string).length;
    if (atFront) this.chunks.unshift(chunk);
    else this.chunks.push(chunk);
  }

  /** Removes `size` units, which must be there, as one chunk. */
  dequeue(size: number): unknown {
    this.length -= size;
    if (this.objectMode) return this.chunks.shift();
    const first = this.#takeUpTo(size);
    if (first.length === size) return first;
    const pieces = [first];
    for (let missing = size - first.length; missing > 0; ) {
      const piece = this.#takeUpTo(missing);
      pieces.push(piece);
      missing -= piece.length;
    }
    return this.decoder ? pieces.join('') : Buffer.concat(pieces as Buffer[], size);
  }

  #takeUpTo(size: number): Buffer | string {
    const chunk = this.chunks.shift() as Buffer | string;
    if (chunk.length <= size) return chunk;
    this.chunks.unshift(chunk.slice(size));
    return chunk.slice(0, size);
  }

  forgetFullDestinations(): void {
    if (this.awaitDrainWriters === null) return;
    if (this.awaitDrainWriters instanceof Set) this.awaitDrainWriters.clear();
    else this.awaitDrainWriters = null;
  }

  reopen(): void {
    this.reading = false;
    this.ended = this.endEmitted = this.readable === false;
  }
}
exposeLifecycle(ReadableState.prototype);
