// The "underlying sink" that a script passes to `new WritableStream()`, and the controller that it is given.

import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_RANGE, ERR_INVALID_THIS } from '../../../core/errors/common';
import type { AbortController } from '../../../core/events/abort';
import { lazy } from '../../../core/library/lazy';
import { type Callback, exposeClass, INTERNAL, invoke, toCallback, toObject } from '../idl';
import { later, when } from '../jobs';
import { attempt } from '../outcome';
import { highWaterMarkOf, type SizeOf, toStrategy } from '../strategies';
import { type Sink, WebWritableState, writeFailedStep, writtenStep } from './state';

const signals = lazy(() => require(import('../../../core/events/abort')));

const kSink = Symbol('sink');

class ScriptSink implements Sink {
  readonly state: WebWritableState;
  readonly controller = new WritableStreamDefaultController(INTERNAL, this);
  private aborter: AbortController | undefined = undefined;
  /** An abort from before any script asked for the signal. */
  private earlyAbort: { reason: unknown } | undefined = undefined;

  constructor(
    readonly stream: object,
    private readonly receiver: object,
    private readonly onWrite: Callback | undefined,
    private readonly onClose: Callback | undefined,
    private readonly onAbort: Callback | undefined,
    highWaterMark: number,
    sizeOf: SizeOf,
  ) {
    this.state = new WebWritableState(this, highWaterMark, sizeOf);
  }

  get signal(): object {
    if (this.aborter === undefined) {
      this.aborter = new (signals().AbortController)();
      if (this.earlyAbort !== undefined) this.aborter.abort(this.earlyAbort.reason);
    }
    return this.aborter.signal;
  }

  write(chunk: unknown, state: WebWritableState): void {
    try {
      const result = this.onWrite && invoke(this.onWrite, this.receiver, chunk, this.controller);
      when(result, state, writtenStep, writeFailedStep);
    } catch (error) {
      later(writeFailedStep, state, error);
    }
  }

  close(): unknown {
    return attempt(this.onClose, this.receiver);
  }

  abort(reason: unknown): unknown {
    return attempt(this.onAbort, this.receiver, reason);
  }

  interrupt(reason: unknown): void {
    this.earlyAbort ??= { reason };
    this.aborter?.abort(reason);
  }
}

function sinkOf(controller: WritableStreamDefaultController): ScriptSink {
  const sink = controller?.[kSink];
  if (sink === undefined) throw ERR_INVALID_THIS('WritableStreamDefaultController');
  return sink;
}

export class WritableStreamDefaultController {
  declare readonly [kSink]: ScriptSink;

  constructor(key: unknown = undefined, sink?: ScriptSink) {
    if (key !== INTERNAL) throw ERR_ILLEGAL_CONSTRUCTOR();
    this[kSink] = sink as ScriptSink;
  }

  get signal(): object {
    return sinkOf(this).signal;
  }

  error(reason: unknown = undefined): void {
    sinkOf(this).state.error(reason);
  }
}
exposeClass(WritableStreamDefaultController, (controller) => ({ stream: sinkOf(controller).stream }));

/** `attach` is given the state before the sink's start() runs. */
export function openScriptSink<Stream extends object>(
  stream: Stream,
  givenSink: unknown,
  givenStrategy: unknown,
  attach: (stream: Stream, state: WebWritableState) => void,
): void {
  const members = toObject(givenSink, 'sink');
  const strategy = toStrategy(givenStrategy);
  const abort = toCallback(members.abort, 'sink.abort');
  const close = toCallback(members.close, 'sink.close');
  const start = toCallback(members.start, 'sink.start');
  const { type } = members;
  const write = toCallback(members.write, 'sink.write');
  if (type !== undefined) throw ERR_INVALID_ARG_RANGE('type', type);

  const sink = new ScriptSink(stream, members, write, close, abort, highWaterMarkOf(strategy, 1), strategy.size);
  attach(stream, sink.state);
  sink.state.awaitStart(start && invoke(start, members, sink.controller));
}
