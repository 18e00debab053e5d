import { invalidSize, isValidSize, type SizeOf } from '../strategies';
import { type Source, WebReadableState } from './state';

/** A stream of any values: the standard's default controller. */
export class ValueState extends WebReadableState {
  declare private readonly sizeOf: SizeOf;

  constructor(source: Source<ValueState>, highWaterMark: number, sizeOf: SizeOf = undefined) {
    super(source, highWaterMark);
    this.sizeOf = sizeOf;
  }

  /** Throws what the strategy's size() throws, after failing the stream with it. */
  push(chunk: unknown): void {
    if (!this.isOpen) return;
    if (this.requests.size > 0) this.requests.shift()?.onChunk(chunk);
    else if (this.sizeOf === undefined) this.queue.push(chunk, 1, undefined);
    else this.pushMeasured(chunk, this.sizeOf);
    this.pullIfNeeded();
  }

  private pushMeasured(chunk: unknown, sizeOf: NonNullable<SizeOf>): void {
    try {
      const size = +(sizeOf(chunk) as number);
      if (!isValidSize(size)) throw invalidSize(size);
      // size() may have closed or failed the stream.
      if (this.status === 'readable') this.queue.push(chunk, size, undefined);
    } catch (error) {
      this.error(error);
      throw error;
    }
  }
}
