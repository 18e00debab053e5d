// The body of a request or response. It stays what it was made from until a script asks for its stream.

import { lazy } from '../../../core/library/lazy';
import { encodeUtf8 } from '../../../core/text/encoding';
import type { Blob } from '../../../streams/web/blob';
import type { ReadableStream } from '../../../streams/web/streams';
import type { FormData } from '../form-data';
import { byteLengthOf, concat, type OwnBytes, streams } from './bytes';
import { type Collector, Inflow } from './inflow';

const blobs = lazy(() => require(import('../../../streams/web/blob')));

/** What can be sent again, after a redirect or a lost connection. */
export type Content = string | OwnBytes | Blob;
export type ByteStream = ReadableStream<Uint8Array>;

export function lengthOf(content: Content): number {
  return typeof content === 'string' || content instanceof Uint8Array ? byteLengthOf(content) : content.size;
}

export function streamOf(content: Content): ByteStream {
  if (typeof content === 'string') return streams().streamOfBytes(encodeUtf8(content));
  return content instanceof Uint8Array ? streams().streamOfBytes(content) : content.stream();
}

/** The blob's parts, if all are in memory and no subclass has its own idea of them. */
export function partsInMemory(blob: Blob): readonly Uint8Array[] | undefined {
  const { Blob, partsOf } = blobs();
  if (blob.stream !== Blob.prototype.stream) return undefined;
  const parts = partsOf(blob);
  return parts.every((part) => part instanceof Uint8Array) ? parts : undefined;
}

/** What is left of a stream that something has read. */
function spentStream(): ByteStream {
  const feed = streams().openByteStream({ pull() {}, cancel() {} });
  feed.close();
  spend(feed.stream);
  return feed.stream;
}

function spend(stream: ByteStream): void {
  streams()
    .drain(stream, { chunk: () => false, close() {}, error() {} })
    .cancel(undefined);
}

export class Body {
  /** The form that it encodes, which undici's mocks want to see. */
  form: FormData | undefined = undefined;
  /** It was used before it had a stream. */
  private isSpent = false;

  constructor(
    private source: Content | Inflow | undefined,
    /** The Content-Type that goes with it. */
    readonly type: string | undefined = undefined,
    private madeStream: ByteStream | undefined = undefined,
  ) {}

  get content(): Content | undefined {
    return this.source instanceof Inflow ? undefined : this.source;
  }

  get stream(): ByteStream {
    const { source } = this;
    if (this.isSpent) this.madeStream ??= spentStream();
    else this.madeStream ??= source instanceof Inflow ? source.toStream() : streamOf(source as Content);
    return this.madeStream as ByteStream;
  }

  get isUsed(): boolean {
    return this.isSpent || (this.madeStream !== undefined && streams().isDisturbed(this.madeStream));
  }

  get isUnusable(): boolean {
    return this.isUsed || (this.madeStream !== undefined && streams().isLocked(this.madeStream));
  }

  /** Uses the body up if it is a string with no stream, and returns that. */
  takeText(): string | undefined {
    const { source } = this;
    if (typeof source !== 'string' || this.madeStream !== undefined) return undefined;
    this.isSpent = true;
    return source.toWellFormed();
  }

  collect(collector: Collector): void {
    const bytes = this.madeStream === undefined ? this.takeSource() : undefined;
    if (bytes instanceof Inflow) bytes.collect(collector);
    else if (bytes !== undefined) collector.onBytes(bytes);
    else streams().readAllBytes(this.stream, collector.onBytes.bind(collector), collector.onError.bind(collector));
  }

  /** A body with the same bytes, for a new request. This one is then used. */
  transfer(): Body {
    const { content, madeStream } = this;
    if (content === undefined) return new Body(undefined, undefined, streams().proxy(this.stream));
    if (madeStream === undefined) this.isSpent = true;
    else spend(madeStream);
    const moved = new Body(content);
    moved.form = this.form;
    return moved;
  }

  /** Tells the source of a stream that nothing more will be read. */
  cancel(reason: unknown): void {
    if (this.madeStream !== undefined) streams().cancel(this.madeStream, reason);
  }

  clone(): Body {
    const { source, content, madeStream } = this;
    const copy = new Body(content instanceof Uint8Array ? content.slice() : content);
    copy.form = this.form;
    // The stream keeps the old array for both branches, whatever becomes of this body.
    if (content instanceof Uint8Array && madeStream !== undefined) this.source = content.slice();
    if (source instanceof Inflow && madeStream === undefined) copy.source = source.copy();
    if (copy.source === undefined || madeStream !== undefined)
      [this.madeStream, copy.madeStream] = streams().tee(this.stream);
    return copy;
  }

  /** Undefined if only a stream can give the bytes. */
  private takeSource(): OwnBytes | Inflow | undefined {
    let source = this.source;
    if (typeof source === 'string') {
      source = encodeUtf8(source);
    } else if (!(source instanceof Inflow || source instanceof Uint8Array)) {
      const parts = partsInMemory(source as Blob);
      if (parts === undefined) return undefined;
      source = concat(parts);
    }
    this.isSpent = true;
    this.source = undefined;
    return source;
  }
}
