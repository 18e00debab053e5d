// Two streams from one. A byte stream's branches are byte streams, each with memory of its own.

import { later } from '../jobs';
import { Outcome } from '../outcome';
import { ByteState } from './byte-state';
import { pulledStep, type ReadOwner, type ReadRequest, type Source, type WebReadableState } from './state';
import { ValueState } from './value-state';
import { copyOf, type View } from './views';

export type Clone = (chunk: unknown) => unknown;

class Branch implements Source {
  readonly state: WebReadableState;
  isCancelled = false;
  reason: unknown = undefined;
  /** It pulled while a read was under way. */
  wantsMore = false;

  constructor(
    private readonly tee: Tee,
    isBytes: boolean,
  ) {
    this.state = (isBytes ? new ByteState(this, 0) : new ValueState(this, 1)).startLater();
  }

  pull(state: WebReadableState): void {
    this.tee.pull(this);
    later(pulledStep, state);
  }

  cancel(reason: unknown): Promise<void> {
    this.isCancelled = true;
    this.reason = reason;
    return this.tee.onCancel();
  }

  /** Gives back the memory of its BYOB read, which the source was lent. */
  respond(view: View): void {
    const state = this.state as ByteState;
    if (state.offer !== undefined) state.respondWithNewView(view);
  }
}

const deliverStep = (tee: Tee, chunk: unknown): void => tee.deliver(chunk);
const failStep = (tee: Tee, reason: unknown): void => tee.fail(reason);

class Tee implements ReadOwner, ReadRequest {
  readonly first: Branch;
  readonly second: Branch;
  private readonly cancellation = new Outcome();
  private isReading = false;
  /** The branch into whose memory the source is reading. */
  private lender: Branch | undefined = undefined;

  constructor(
    private readonly source: WebReadableState,
    private readonly clone: Clone | undefined,
  ) {
    source.lock(this);
    this.first = new Branch(this, source instanceof ByteState);
    this.second = new Branch(this, source instanceof ByteState);
    this.onSettled();
  }

  pull(branch: Branch): void {
    if (this.isReading) {
      branch.wantsMore = true;
      return;
    }
    this.isReading = true;
    const view = branch.state instanceof ByteState ? branch.state.offer?.view : undefined;
    this.lender = view ? branch : undefined;
    if (view) (this.source as ByteState).readInto(view, 1, this);
    else this.source.read(this);
  }

  // A microtask later, as an error is, so that neither overtakes the other.
  onChunk(chunk: unknown): void {
    later(deliverStep, this, chunk);
  }

  deliver(chunk: unknown): void {
    const { first, second, lender } = this;
    first.wantsMore = second.wantsMore = false;
    const other = lender === second ? first : second;
    const isShared = !other.isCancelled && (lender !== undefined || !first.isCancelled);
    let copy = chunk;
    try {
      if (this.clone !== undefined && isShared) copy = this.clone(chunk);
    } catch (error) {
      first.state.error(error);
      second.state.error(error);
      this.source.cancel(error, this.cancellation);
      return;
    }
    if (lender === undefined) first.state.push(chunk);
    else lender.respond(chunk as View);
    other.state.push(copy);
    this.isReading = false;
    if (first.wantsMore) this.pull(first);
    else if (second.wantsMore) this.pull(second);
  }

  onEnd(view?: ArrayBufferView): void {
    const { first, second, lender } = this;
    this.isReading = false;
    for (const branch of [first, second]) {
      if (branch !== lender) branch.state.end();
      else branch.state.close();
    }
    if (view !== undefined) lender?.respond(view as View);
    this.excuseCancellation();
  }

  onFailure(): void {
    this.isReading = false;
  }

  onSettled(): void {
    if (this.source.status === 'errored') later(failStep, this, this.source.storedError);
  }

  fail(reason: unknown): void {
    this.first.state.error(reason);
    this.second.state.error(reason);
    this.excuseCancellation();
  }

  /** The source is over, so a branch that was cancelled alone need not wait for the other. */
  private excuseCancellation(): void {
    if (!this.first.isCancelled || !this.second.isCancelled) this.cancellation.resolve();
  }

  onCancel(): Promise<void> {
    const { first, second } = this;
    if (first.isCancelled && second.isCancelled) this.source.cancel([first.reason, second.reason], this.cancellation);
    return this.cancellation.promise;
  }
}

/** With `clone`, the second branch gets what that makes of each chunk. */
export function teeState(source: WebReadableState, clone: Clone | undefined): [WebReadableState, WebReadableState] {
  const { first, second } = new Tee(source, source instanceof ByteState ? (copyOf as Clone) : clone);
  return [first.state, second.state];
}
