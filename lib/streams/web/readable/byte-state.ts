import { ERR_INVALID_ARG_RANGE, ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { Queue } from '../../../core/util/queue';
import { ERR_WRONG_STATE } from '../errors';
import { type ReadRequest, type Source, WebReadableState } from './state';
import { classOf, transfer, type View, type ViewClass } from './views';

/** Memory that a read waits to have filled: the standard's pull-into descriptor. */
class Target {
  filled = 0;
  readonly capacity: number;
  readonly elementSize: number;

  constructor(
    public buffer: ArrayBuffer,
    readonly byteOffset: number,
    readonly byteLength: number,
    readonly minimum: number,
    readonly Class: ViewClass,
    /** False once its reader has been released. What the source then puts in it goes to the queue. */
    public isAwaited = true,
  ) {
    this.capacity = buffer.byteLength;
    this.elementSize = Class.BYTES_PER_ELEMENT ?? 1;
  }

  get room(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.buffer, this.byteOffset + this.filled, this.byteLength - this.filled);
  }

  /** Copies the filled bytes from `start` on. */
  copyFrom(start: number): Uint8Array {
    return new Uint8Array(new Uint8Array(this.buffer, this.byteOffset + start, this.filled - start));
  }

  toView(): View {
    return new this.Class(this.buffer, this.byteOffset, this.filled / this.elementSize);
  }
}

/** The source's handle on the first target. It is void once `view` is null. */
export interface Offer {
  view: Uint8Array<ArrayBuffer> | null;
  /** The public object, once a script has asked for it. */
  request: object | undefined;
}

/** A stream of bytes: the standard's byte stream controller. */
export class ByteState extends WebReadableState<Uint8Array> {
  declare private readonly autoAllocateSize: number | undefined;
  /** Made for the first read that brings memory. */
  declare private targets: Queue<Target> | undefined;
  declare private currentOffer: Offer | undefined;
  /** Whether the waiting reads are those of a BYOB reader. */
  declare private readsInto: boolean;
  /** Closed by the library, which may do so early: a last read that falls short still gets its bytes. */
  declare private isEnded: boolean;

  constructor(source: Source<ByteState>, highWaterMark: number, autoAllocateSize: number | undefined = undefined) {
    super(source, highWaterMark);
    this.autoAllocateSize = autoAllocateSize;
    this.targets = undefined;
    this.currentOffer = undefined;
    this.readsInto = this.isEnded = false;
  }

  get offer(): Offer | undefined {
    const target = this.targets?.peek();
    if (target !== undefined) this.currentOffer ??= { view: target.room, request: undefined };
    return this.currentOffer;
  }

  private withdrawOffer(): void {
    if (this.currentOffer !== undefined) this.currentOffer.view = null;
    this.currentOffer = undefined;
  }

  private addTarget(target: Target): void {
    this.targets ??= new Queue();
    this.targets.push(target);
  }

  private store(bytes: Uint8Array): void {
    if (bytes.length > 0) this.queue.push(bytes, bytes.length, undefined);
  }

  /** `bytes` must not be empty. Throws if a script has detached the memory that was offered to it. */
  push(bytes: Uint8Array): void {
    if (!this.isOpen) return;
    const target = this.targets?.peek();
    if (target !== undefined) {
      if (target.buffer.detached) throw ERR_WRONG_STATE('Destination ArrayBuffer is detached');
      this.reclaim(target);
      if (!target.isAwaited) this.queueAbandoned(target);
    }
    if (this.readsInto) {
      this.store(bytes);
      this.deliver(this.fillTargets());
    } else {
      this.serveFromQueue();
      if (this.requests.size > 0) this.nextPlainRequest().onChunk(bytes);
      else this.store(bytes);
    }
    this.pullIfNeeded();
  }

  private serveFromQueue(): void {
    while (this.requests.size > 0 && this.hasQueued) this.nextPlainRequest().onChunk(this.take());
  }

  /** The next read of a default reader, which is served without the memory that was allocated for it. */
  private nextPlainRequest(): ReadRequest {
    this.withdrawOffer();
    this.targets?.shift();
    return this.requests.shift() as ReadRequest;
  }

  /** Takes a target's memory away from the source, if that has seen it. */
  private reclaim(target: Target): void {
    if (this.currentOffer !== undefined) target.buffer = transfer(target.buffer);
    this.withdrawOffer();
  }

  private queueAbandoned(target: Target): void {
    this.targets?.shift();
    this.store(target.copyFrom(0));
  }

  protected override wait(request: ReadRequest): void {
    const size = this.autoAllocateSize;
    try {
      if (size !== undefined) this.addTarget(new Target(new ArrayBuffer(size), 0, size, 1, Uint8Array));
    } catch (error) {
      request.onFailure(error);
      return;
    }
    this.readsInto = false;
    super.wait(request);
  }

  /** Reads at least `minimum` elements into the memory of `view`, which is detached. */
  readInto(view: View, minimum: number, request: ReadRequest): void {
    this.isDisturbed = true;
    const { byteOffset, byteLength } = view;
    const Class = classOf(view);
    let target: Target;
    try {
      if (this.status === 'errored') throw this.storedError;
      target = new Target(
        transfer(view.buffer),
        byteOffset,
        byteLength,
        minimum * (Class.BYTES_PER_ELEMENT ?? 1),
        Class,
      );
    } catch (error) {
      request.onFailure(error);
      return;
    }
    this.readsInto = true;
    if (this.targets?.size) {
      this.addTarget(target);
      this.requests.push(request);
    } else if (this.status === 'closed') {
      request.onEnd(target.toView());
    } else if (this.fill(target)) {
      this.afterDequeue();
      request.onChunk(target.toView());
    } else if (this.isEnded && target.filled % target.elementSize === 0) {
      this.afterDequeue();
      request.onEnd(target.toView());
    } else if (this.isCloseRequested) {
      this.error(ERR_WRONG_STATE('Partial read'));
      request.onFailure(this.storedError);
    } else {
      this.addTarget(target);
      super.wait(request);
    }
  }

  /** Moves queued bytes into `target`, and says whether it now has enough. */
  private fill(target: Target): boolean {
    const { queue } = this;
    const reachable = Math.min(target.filled + queue.totalSize, target.byteLength);
    const whole = reachable - (reachable % target.elementSize);
    const isEnough = whole >= target.minimum;
    const goal = isEnough ? whole : reachable;
    while (target.filled < goal) {
      const bytes = queue.first?.chunk as Uint8Array;
      const count = Math.min(goal - target.filled, bytes.length);
      target.room.set(count < bytes.length ? bytes.subarray(0, count) : bytes);
      target.filled += count;
      if (count < bytes.length) queue.replaceFirst(bytes.subarray(count), bytes.length - count);
      else queue.shift();
    }
    return isEnough;
  }

  private fillTargets(ready: Target[] = []): Target[] {
    for (let target = this.targets?.peek(); target !== undefined && this.hasQueued; target = this.targets?.peek()) {
      if (this.fill(target)) ready.push(this.targets?.shift() as Target);
    }
    return ready;
  }

  // Only after all are filled, since resolving a read can run a script's `then` getter.
  private deliver(targets: Target[]): void {
    for (const target of targets) {
      const request = this.requests.shift();
      if (this.status === 'closed') request?.onEnd(target.toView());
      else request?.onChunk(target.toView());
    }
  }

  /** The source has put `count` bytes in the offered memory. */
  respond(count: number): void {
    const target = this.targets?.peek() as Target;
    if ((this.status === 'closed') !== (count === 0)) throw ERR_INVALID_ARG_VALUE('bytesWritten', count);
    if (target.filled + count > target.byteLength) throw ERR_INVALID_ARG_RANGE('bytesWritten', count);
    this.reclaim(target);
    this.accept(target, count);
  }

  /** As respond(), for a source that has transferred the offered memory. */
  respondWithNewView(view: View): void {
    const target = this.targets?.peek() as Target;
    const { buffer, byteOffset, byteLength } = view;
    if (this.status === 'closed' && byteLength > 0) throw ERR_WRONG_STATE('View is not zero-length');
    if (this.status !== 'closed' && byteLength === 0) throw ERR_WRONG_STATE('View is zero-length');
    const isInPlace = byteOffset === target.byteOffset + target.filled && buffer.byteLength === target.capacity;
    if (!isInPlace || target.filled + byteLength > target.byteLength) throw ERR_INVALID_ARG_RANGE('view', view);
    target.buffer = transfer(buffer);
    this.withdrawOffer();
    this.accept(target, byteLength);
  }

  private accept(target: Target, count: number): void {
    const targets = this.targets as Queue<Target>;
    target.filled += count;
    if (this.status === 'closed') {
      if (!target.isAwaited) targets.shift();
      if (this.readsInto) this.deliver(targets.drain());
    } else if (!target.isAwaited) {
      this.queueAbandoned(target);
      this.deliver(this.fillTargets());
      if (!this.readsInto) this.serveFromQueue();
    } else if (target.filled >= target.minimum) {
      targets.shift();
      const whole = target.filled - (target.filled % target.elementSize);
      if (whole < target.filled) this.store(target.copyFrom(whole));
      target.filled = whole;
      this.deliver(this.fillTargets([target]));
    }
    this.pullIfNeeded();
  }

  /** Fails the stream instead if a read is left with part of an element. */
  override close(): void {
    const target = this.targets?.peek();
    const isTorn = target !== undefined && target.filled % target.elementSize !== 0;
    if (isTorn && this.isOpen && !this.hasQueued) this.error(ERR_WRONG_STATE('Partial read'));
    else super.close();
  }

  /** Also gives waiting reads their memory back, which a script's source does with `respond(0)`. */
  override end(): void {
    this.isEnded = true;
    this.close();
    if (this.status === 'closed' && this.targets?.size) this.respond(0);
  }

  protected override endRequests(): void {
    if (!this.readsInto || !this.targets?.size) super.endRequests();
  }

  override release(): void {
    const target = this.targets?.peek();
    if (target !== undefined) {
      target.isAwaited = false;
      this.targets = undefined;
      this.addTarget(target);
    }
    super.release();
  }

  protected override discard(): void {
    this.withdrawOffer();
    this.targets = undefined;
    super.discard();
  }
}
