// `for await (const chunk of stream)`.

import { exposeInterface } from '../../../core/classes/web-interface';
import { ERR_INVALID_THIS } from '../../../core/errors/common';
import { rejectedWith, resolvedWith } from '../../../core/loop/promises';
import { Queue } from '../../../core/util/queue';
import { isObject, later } from '../jobs';
import { PromisedRead, type ReadResult } from './promised-read';
import type { ReadOwner, ReadRequest, WebReadableState } from './state';

const NAME = 'ReadableStream AsyncIterator';

/** A call of next(), or with `returned` of return(). */
interface Call {
  answer: PromisedRead;
  returned: { value: unknown } | undefined;
}

const resumeStep = (iteration: Iteration): void => iteration.resume();

/** Serves calls one at a time. */
class Iteration implements ReadOwner, ReadRequest {
  private isBusy = false;
  private answer: PromisedRead | undefined = undefined;
  private hasBegun = false;
  private readonly backlog = new Queue<Call>();

  constructor(
    /** Undefined once the iteration is over. */
    private state: WebReadableState | undefined,
    private readonly preventCancel: boolean,
  ) {
    state?.lock(this);
  }

  next(): Promise<ReadResult> {
    if (this.isBusy || !this.hasBegun || !this.state?.hasQueued) return this.call(undefined);
    this.isBusy = true;
    const value = this.state.take();
    this.finishCall();
    return resolvedWith({ done: false, value });
  }

  call(returned: Call['returned']): Promise<ReadResult> {
    const answer = new PromisedRead();
    // The first read waits for a microtask, as in Node, and so follows the source's start.
    if (!this.hasBegun && returned === undefined) {
      this.isBusy = true;
      later(resumeStep, this);
    }
    this.hasBegun = true;
    if (this.isBusy) {
      this.backlog.push({ answer, returned });
    } else {
      this.begin(answer, returned);
    }
    return answer.promise;
  }

  resume(): void {
    const { answer, returned } = this.backlog.shift() as Call;
    this.begin(answer, returned);
  }

  private begin(answer: PromisedRead, returned: Call['returned']): void {
    const { state } = this;
    this.isBusy = true;
    this.answer = answer;
    if (state !== undefined && returned === undefined) state.read(this);
    else if (state === undefined || this.preventCancel) this.onEnd(returned?.value);
    else this.cancel(state, returned?.value);
  }

  private cancel(state: WebReadableState, value: unknown): void {
    state.cancel(value, { resolve: () => this.onEnd(value), reject: (reason) => this.onFailure(reason) });
    this.release();
  }

  private release(): void {
    this.state?.release();
    this.state = undefined;
  }

  private finishCall(): PromisedRead | undefined {
    const { answer } = this;
    this.answer = undefined;
    if (this.backlog.size > 0) later(resumeStep, this);
    else this.isBusy = false;
    return answer;
  }

  onChunk(chunk: unknown): void {
    this.finishCall()?.onChunk(chunk);
  }

  onEnd(value?: unknown): void {
    this.release();
    this.finishCall()?.onEnd(value);
  }

  onFailure(reason: unknown): void {
    this.release();
    this.finishCall()?.onFailure(reason);
  }

  onSettled(): void {}
}

class StreamIterator {
  readonly #iteration: Iteration;

  constructor(iteration: Iteration) {
    this.#iteration = iteration;
  }

  next(): Promise<ReadResult> {
    return isObject(this) && #iteration in this ? this.#iteration.next() : rejectedWith(ERR_INVALID_THIS(NAME));
  }

  return(value: unknown): Promise<ReadResult> {
    return isObject(this) && #iteration in this
      ? this.#iteration.call({ value })
      : rejectedWith(ERR_INVALID_THIS(NAME));
  }
}
exposeInterface(StreamIterator, NAME);
Reflect.deleteProperty(StreamIterator.prototype, 'constructor');
Object.setPrototypeOf(
  StreamIterator.prototype,
  Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype),
);

const { next, return: finish } = StreamIterator.prototype;

export function isIteratorIntact(): boolean {
  return StreamIterator.prototype.next === next && StreamIterator.prototype.return === finish;
}

export function iterate<T>(state: WebReadableState, preventCancel: boolean): AsyncIterableIterator<T> {
  return new StreamIterator(new Iteration(state, preventCancel)) as unknown as AsyncIterableIterator<T>;
}
