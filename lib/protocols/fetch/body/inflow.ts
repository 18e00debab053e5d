// A response's body as it arrives. It is kept until a script asks for all of it, or for a stream.

import { newMemory } from '../../../core/buffer/allocate';
import type { AbortState } from '../../../core/events/abort-state';
import type { ByteFeed, ByteSource } from '../../../streams/web/direct';
import { concat, free, type OwnBytes, streams } from './bytes';

export interface Producer {
  /** A script waits for more. */
  resume(inflow: Inflow): void;
  cancel(reason: unknown): void;
}

export interface Collector {
  onBytes(bytes: OwnBytes): void;
  onError(reason: unknown): void;
}

/** A smaller body frees its connection even if it is never read. */
const MOST_KEPT = 128 * 1024;
/** What a chunk costs besides its bytes. */
const CHUNK_OVERHEAD = 128;
/** A server's word for the length is trusted with this much memory. */
const MOST_RESERVED = 32 * 1024 * 1024;

export class Inflow implements ByteSource {
  private chunks: OwnBytes[] = [];
  private kept = 0;
  private failure: { reason: unknown } | undefined = undefined;
  private collector: Collector | undefined = undefined;
  private feed: ByteFeed | undefined = undefined;
  private isPulled = false;
  /** For a collector, the room for a large body of known length, which each chunk is moved to as it comes. */
  private whole: OwnBytes | undefined = undefined;
  private filled = 0;
  /** Shared with its copies. Once one of them has been read, an abort spoils none. */
  private original: { wasRead: boolean } | undefined = undefined;

  constructor(
    /** Undefined once no more will come. */
    private producer: Producer | undefined,
    /** An abort also spoils a body that has arrived. Nothing listens for that: each read looks. */
    private readonly signal: AbortState | undefined,
    private readonly expectedLength = 0,
  ) {}

  get hasConsumer(): boolean {
    return this.collector !== undefined || (this.feed !== undefined && streams().isLocked(this.feed.stream));
  }

  private get isAborted(): boolean {
    return this.signal?.aborted === true && !this.original?.wasRead;
  }

  /** Returns whether there is room for more. */
  push(chunk: OwnBytes): boolean {
    if (chunk.length === 0) return true;
    if (this.whole !== undefined) {
      if (this.moveToWhole(chunk)) return true;
      this.stopFilling();
    }
    if (this.isPulled) {
      this.isPulled = false;
      this.feed?.push(chunk);
      return true;
    }
    if (this.chunks.length === 0) this.chunks = [chunk];
    else this.chunks.push(chunk);
    this.kept += chunk.length + CHUNK_OVERHEAD;
    return this.collector !== undefined || this.kept < MOST_KEPT;
  }

  end(): void {
    this.producer = undefined;
    if (this.whole !== undefined) this.stopFilling();
    this.settle();
  }

  fail(reason: unknown): void {
    this.failure ??= { reason };
    this.chunks = [];
    this.whole = undefined;
    this.end();
  }

  collect(collector: Collector): void {
    this.collector = collector;
    if (this.producer !== undefined) {
      if (this.expectedLength > MOST_KEPT && this.expectedLength <= MOST_RESERVED) this.startFilling();
      this.producer.resume(this);
    } else if (this.signal !== undefined) {
      // An abort that follows the call at once still counts.
      Promise.resolve().then(() => this.settle());
    } else {
      this.settle();
    }
  }

  toStream(): ByteFeed['stream'] {
    this.feed = streams().openByteStream(this);
    if (this.producer === undefined) this.settle();
    return this.feed.stream;
  }

  /** Undefined while more may come. */
  copy(): Inflow | undefined {
    if (this.producer !== undefined) return undefined;
    const copy = new Inflow(undefined, this.signal);
    copy.chunks = [concat(this.chunks)].filter((chunk) => chunk.length > 0);
    copy.failure = this.failure;
    this.original ??= { wasRead: false };
    copy.original = this.original;
    return copy;
  }

  pull(): void {
    if (this.isAborted) this.chunks = [];
    const chunk = this.chunks.shift();
    this.isPulled = chunk === undefined;
    if (chunk !== undefined) {
      this.kept -= chunk.length + CHUNK_OVERHEAD;
      this.feed?.push(chunk);
    }
    if (this.producer === undefined) this.settle();
    else if (this.chunks.length === 0) this.producer.resume(this);
  }

  cancel(reason: unknown): void {
    this.chunks = [];
    this.producer?.cancel(reason);
    this.producer = undefined;
  }

  private startFilling(): void {
    this.whole = new Uint8Array(newMemory(this.expectedLength));
    for (const chunk of this.chunks.splice(0)) this.push(chunk);
  }

  private moveToWhole(chunk: OwnBytes): boolean {
    const whole = this.whole as OwnBytes;
    if (chunk.length > whole.length - this.filled) return false;
    whole.set(chunk, this.filled);
    this.filled += chunk.length;
    free(chunk);
    return true;
  }

  /** A dispatcher, unlike gyre's own connections, may give more or less than the Content-Length. */
  private stopFilling(): void {
    const whole = this.whole as OwnBytes;
    this.chunks = [this.filled === whole.length ? whole : whole.slice(0, this.filled)];
    this.whole = undefined;
  }

  private settle(): void {
    if (this.isAborted) this.failure ??= { reason: this.signal?.reason };
    const { collector, feed, failure, chunks, original } = this;
    const isRead = collector !== undefined || (feed !== undefined && chunks.length === 0);
    if (original !== undefined && failure === undefined && isRead) original.wasRead = true;
    if (collector === undefined) {
      if (failure !== undefined) feed?.error(failure.reason);
      else if (chunks.length === 0) feed?.close();
      return;
    }
    this.collector = undefined;
    this.chunks = [];
    if (failure !== undefined) {
      collector.onError(failure.reason);
      return;
    }
    try {
      collector.onBytes(chunks.length === 1 ? chunks[0] : concat(chunks));
      if (chunks.length > 1) chunks.forEach(free);
    } catch (tooLarge) {
      collector.onError(tooLarge);
    }
  }
}
