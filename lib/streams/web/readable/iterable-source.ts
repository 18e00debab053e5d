// The source of ReadableStream.from().

import { inspectValue } from '../../../core/errors/describe';
import { react } from '../../../core/loop/promises';
import { ERR_ARG_NOT_ITERABLE, ERR_WRONG_STATE } from '../errors';
import { type Callback, type Dictionary, invoke } from '../idl';
import { isObject, later, when } from '../jobs';
import { ignore } from '../outcome';
import { errorStep, type Source } from './state';
import { ValueState } from './value-state';

function checkResult(result: unknown, method: string): asserts result is Dictionary {
  if (!isObject(result))
    throw ERR_WRONG_STATE(`The promise returned by the iterator.${method}() method must fulfill with an object`);
}

function pushStep(state: ValueState, value: unknown): void {
  state.push(value);
  state.pulled();
}

function resultStep(state: ValueState, result: unknown): void {
  try {
    checkResult(result, 'next');
    if (result.done) state.close();
    else pushStep(state, result.value);
  } catch (error) {
    state.error(error);
  }
}

const closeStep = (state: ValueState): void => state.close();
const yieldedStep = (source: IterableSource, value: unknown): void => pushStep(source.state, value);
const rejectedStep = (source: IterableSource, reason: unknown): void => source.onRejectedValue(reason);

class IterableSource implements Source<ValueState> {
  readonly state = new ValueState(this, 0);
  private readonly next: Callback;

  constructor(
    private readonly iterator: Dictionary,
    private readonly isAsync: boolean,
  ) {
    this.next = iterator.next as Callback;
  }

  pull(state: ValueState): void {
    try {
      const result = invoke(this.next, this.iterator);
      if (this.isAsync) when(result, state, resultStep, errorStep);
      else this.awaitValue(result);
    } catch (error) {
      later(errorStep, state, error);
    }
  }

  private awaitValue(result: unknown): void {
    checkResult(result, 'next');
    if (result.done) when(result.value, this.state, closeStep, errorStep);
    else when(result.value, this, yieldedStep, rejectedStep);
  }

  /** A synchronous iterator has yielded a promise that was rejected. It is closed, as `for await` would close it. */
  onRejectedValue(reason: unknown): void {
    if (this.state.isOpen) react(this.cancel(undefined), undefined, ignore);
    this.state.error(reason);
  }

  async cancel(reason: unknown): Promise<void> {
    const finish = this.iterator.return;
    if (finish === undefined || finish === null) return;
    const returned = invoke(finish as Callback, this.iterator, reason);
    const result = this.isAsync ? await returned : returned;
    checkResult(result, 'return');
    if (!this.isAsync) await result.value;
  }
}

export function openIterable(iterable: unknown): ValueState {
  const methods = iterable as Record<symbol, unknown> | null | undefined;
  const openAsync = methods?.[Symbol.asyncIterator] ?? undefined;
  const open = openAsync ?? methods?.[Symbol.iterator];
  if (typeof open !== 'function') throw ERR_ARG_NOT_ITERABLE(inspectValue(iterable));
  const iterator = invoke(open as Callback, iterable);
  if (!isObject(iterator)) throw ERR_WRONG_STATE('The iterator method must return an object');
  return new IterableSource(iterator as Dictionary, openAsync !== undefined).state.startLater();
}
