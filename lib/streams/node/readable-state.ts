import { Buffer } from '../../core/buffer/buffer';
import type { StringDecoder } from '../../core/buffer/string-decoder';
import { lazy } from '../../core/library/lazy';
import { Queue } from '../../core/util/queue';
import { chooseEncoding, chooseHighWaterMark, getDefaultHighWaterMark } from './defaults';
import { exposeLifecycle, Lifecycle, type SideState, siblingLifecycle } from './lifecycle';
import type { Destination, DuplexOptions } from './types';

const decoding = lazy(() => require(import('../../core/buffer/string-decoder')));

const NO_PIPES: readonly Destination[] = Object.freeze([]);

function takeUpTo(chunks: Queue<unknown>, size: number): Buffer | string {
  const chunk = chunks.shift() as Buffer | string;
  if (chunk.length <= size) return chunk;
  chunks.unshift(chunk.slice(size));
  return chunk.slice(0, size);
}

export interface ReadableState extends SideState {}

/** A stream's `_readableState`. Packages read the fields, so their names are Node's. */
export class ReadableState {
  // Only declared: a separate initialiser would leave V8 no room to inline the construction of a stream.
  declare readonly lifecycle: Lifecycle;
  declare objectMode: boolean;
  declare highWaterMark: number;
  declare chunks: Queue<unknown>;
  /** How much is queued: bytes, characters once decoded, or objects. */
  declare length: number;
  /** Null until a consumer chooses between 'data' events and read(). */
  declare flowing: boolean | null;
  /** Whether the user's last word was pause(). */
  declare paused: boolean;
  /** push(null) has been called. */
  declare ended: boolean;
  declare endEmitted: boolean;
  /** _read() has been called and has not pushed yet. */
  declare reading: boolean;
  /** Inside _read(), or before its first call: a push must not reach listeners yet. */
  declare sync: boolean;
  /** The consumer came up short, and is owed a 'readable' event. */
  declare needReadable: boolean;
  declare emittedReadable: boolean;
  declare readableListening: boolean;
  declare resumeScheduled: boolean;
  /** A tick that fills the queue is scheduled. */
  declare readingMore: boolean;
  declare dataEmitted: boolean;
  /** False on a duplex whose readable side is switched off. */
  declare readable: boolean | undefined;
  declare defaultEncoding: BufferEncoding;
  declare encoding: BufferEncoding | null;
  declare decoder: StringDecoder | null;
  /** Replaced, never edited. */
  declare pipes: readonly Destination[];
  /** The destinations that are full. It is a Set once there have been two pipes. */
  declare awaitDrainWriters: Destination | Set<Destination> | null;

  constructor(options?: DuplexOptions | null, stream?: object, isDuplex?: boolean) {
    const lifecycle = (!isDuplex && siblingLifecycle(stream, '_writableState')) || new Lifecycle();
    const chunks = new Queue();
    const highWaterMark = getDefaultHighWaterMark(false);
    // With no call between them, these stores change the hidden class only once.
    this.lifecycle = lifecycle;
    this.highWaterMark = highWaterMark;
    this.chunks = chunks;
    this.length = 0;
    this.sync = true;
    this.objectMode = this.paused = this.ended = this.endEmitted = this.reading = this.dataEmitted = false;
    this.needReadable = this.emittedReadable = this.readableListening = false;
    this.resumeScheduled = this.readingMore = false;
    this.readable = undefined;
    this.defaultEncoding = 'utf8';
    this.flowing = this.encoding = this.decoder = this.awaitDrainWriters = null;
    this.pipes = NO_PIPES;
    if (options) this.configure(options, isDuplex);
  }

  /** A stream calls this itself, since V8 would not inline a constructor that had been through it. */
  configure(options: DuplexOptions, isDuplex?: boolean): void {
    this.lifecycle.configure(options);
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
    const first = takeUpTo(this.chunks, size);
    if (first.length === size) return first;
    const pieces = [first];
    for (let missing = size - first.length; missing > 0; ) {
      const piece = takeUpTo(this.chunks, missing);
      pieces.push(piece);
      missing -= piece.length;
    }
    return this.decoder ? pieces.join('') : Buffer.concat(pieces as Buffer[], size);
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
