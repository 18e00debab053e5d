// The "underlying source" that a script passes to `new ReadableStream()`.

import { ERR_INVALID_ARG_RANGE, ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { type Callback, INTERNAL, invoke, toCallback, toObject } from '../idl';
import { isObject, later, when } from '../jobs';
import { attempt } from '../outcome';
import { highWaterMarkOf, toStrategy } from '../strategies';
import { ByteState } from './byte-state';
import { ReadableByteStreamController, ReadableStreamDefaultController, toCount } from './controllers';
import { errorStep, pulledStep, type Source, type WebReadableState } from './state';
import { ValueState } from './value-state';

class ScriptSource implements Source {
  controller: object | undefined = undefined;

  constructor(
    private readonly receiver: object,
    private readonly onPull: Callback | undefined,
    private readonly onCancel: Callback | undefined,
  ) {}

  pull(state: WebReadableState): void {
    // With nothing to call, the pull is left unfinished, which spares the stream any further one.
    if (this.onPull === undefined) return;
    try {
      when(invoke(this.onPull, this.receiver, this.controller), state, pulledStep, errorStep);
    } catch (error) {
      later(errorStep, state, error);
    }
  }

  cancel(reason: unknown): unknown {
    return attempt(this.onCancel, this.receiver, reason);
  }
}

export function openScriptSource(givenSource: unknown, givenStrategy: unknown): WebReadableState {
  const members = toObject(givenSource, 'source');
  const strategy = toStrategy(givenStrategy);
  const givenSize = members.autoAllocateChunkSize;
  const chunkSize = givenSize === undefined ? undefined : toCount(givenSize, 'source.autoAllocateChunkSize');
  const cancel = toCallback(members.cancel, 'source.cancel');
  const pull = toCallback(members.pull, 'source.pull');
  const start = toCallback(members.start, 'source.start');
  const { type } = members;
  if (type !== undefined && `${type}` !== 'bytes') throw ERR_INVALID_ARG_VALUE('source.type', type);

  const source = new ScriptSource(members, pull, cancel);
  let state: ValueState | ByteState;
  if (type === undefined) {
    state = new ValueState(source, highWaterMarkOf(strategy, 1), strategy.size);
    source.controller = new ReadableStreamDefaultController(INTERNAL, state);
  } else {
    if (strategy.size !== undefined) throw ERR_INVALID_ARG_RANGE('strategy.size', strategy.size);
    state = new ByteState(source, highWaterMarkOf(strategy, 0), chunkSize);
    if (chunkSize === 0) throw ERR_INVALID_ARG_VALUE('source.autoAllocateChunkSize', givenSize);
    source.controller = new ReadableByteStreamController(INTERNAL, state);
  }
  state.beginStart();
  const started = start === undefined ? undefined : invoke(start, members, source.controller);
  if (pull !== undefined || isObject(started)) state.awaitStart(started);
  return state;
}
