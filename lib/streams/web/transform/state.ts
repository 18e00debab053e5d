// A transform stream: the sink of its writable side, and the source of its readable side.

import { type AsyncContext, currentContext, enterContext } from '../../../core/loop/context';
import { ERR_WRONG_STATE } from '../errors';
import { afterTurns, isObject, later, soon, when } from '../jobs';
import { Outcome, wrapped } from '../outcome';
import { pulledStep, type Source } from '../readable/state';
import { ValueState } from '../readable/value-state';
import type { SizeOf } from '../strategies';
import { type Sink, WebWritableState, writeFailedStep, writtenStep } from '../writable/state';

/** Each method may throw, and its result is awaited. */
export interface Transformer {
  /** A script's transformer is given a microtask between calls. The library's own need none. */
  readonly isScript: boolean;
  transform(chunk: unknown, state: TransformState): unknown;
  flush?(state: TransformState): unknown;
  cancel?(reason: unknown): unknown;
}

export const IDENTITY: Transformer = { isScript: false, transform: (chunk, state) => state.enqueue(chunk) };

// How many microtasks the standard's chains of promises take. Only a script that holds the writer can count them.
const TURNS_TO_START = 3;
const TURNS_TO_WRITE = 2;
const TURNS_TO_WRITE_HELD = 3;

const startedStep = (state: TransformState): void => state.started();
const startResolvedStep = (state: TransformState): void => afterTurns(TURNS_TO_START, startedStep, state);
const startFailedStep = (state: TransformState, reason: unknown): void => state.startFailed(reason);
const startRejectedStep = (state: TransformState, reason: unknown): void =>
  afterTurns(TURNS_TO_START, startFailedStep, state, reason);
const resumeStep = (state: TransformState): void => state.resume();
const transformedStep = (state: TransformState): void => state.transformed(1);
const transformFailedStep = (state: TransformState, reason: unknown): void => state.transformFailed(reason);
const flushedStep = (state: TransformState): void => state.flushed();
const endFailedStep = (state: TransformState, reason: unknown): void => state.endFailed(reason);

export class TransformState implements Sink, Source {
  readonly readable: ValueState;
  readonly writable: WebWritableState;
  /** The readable side wants nothing, so a write is held. */
  isBlocked = true;
  private isPulling = false;
  private isHolding = false;
  private heldChunk: unknown = undefined;
  private heldContext: AsyncContext = undefined;
  private turnsToWrite = TURNS_TO_WRITE;
  /** The result of whichever came first of close, abort and cancel. */
  private ending: Outcome | undefined = undefined;

  constructor(
    /** Undefined once it must not be called again. */
    private transformer: Transformer | undefined,
    writableMark = 1,
    writableSizeOf: SizeOf = undefined,
    readableMark = 0,
    readableSizeOf: SizeOf = undefined,
  ) {
    this.writable = new WebWritableState(this, writableMark, writableSizeOf);
    this.readable = new ValueState(this, readableMark, readableSizeOf);
    this.readable.beginStart();
  }

  /** `result` is what the transformer's start() returned. */
  awaitStart(result: unknown): this {
    if (isObject(result)) when(result, this, startResolvedStep, startRejectedStep);
    else startResolvedStep(this);
    return this;
  }

  started(): void {
    this.writable.started();
    this.readable.pulled();
  }

  startFailed(reason: unknown): void {
    this.writable.startFailed(reason);
    this.readable.error(reason);
  }

  private get isPiped(): boolean {
    return this.writable.owner?.isScript === false;
  }

  enqueue(chunk: unknown): void {
    const { readable } = this;
    if (!readable.isOpen) throw ERR_WRONG_STATE('Unable to enqueue');
    try {
      readable.push(chunk);
    } catch (error) {
      this.failWritable(error);
      throw readable.storedError;
    }
    if (this.isBlocked || readable.wantsChunks) return;
    this.isBlocked = true;
    if (this.isPulling) later(pulledStep, readable);
    this.isPulling = false;
  }

  error(reason: unknown): void {
    this.readable.error(reason);
    this.failWritable(reason);
  }

  terminate(): void {
    this.readable.close();
    this.failWritable(ERR_WRONG_STATE('TransformStream has been terminated'));
  }

  private failWritable(reason: unknown): void {
    this.transformer = undefined;
    this.writable.error(reason);
    this.unblock();
  }

  pull(): void {
    this.unblock();
    if (this.isPiped) this.readable.pulled();
    else this.isPulling = true;
  }

  private unblock(): void {
    this.isBlocked = false;
    if (!this.isHolding) return;
    this.isHolding = false;
    if (this.isPiped) soon(resumeStep, this, this.heldContext);
    else later(resumeStep, this);
  }

  write(chunk: unknown): void {
    if (this.isBlocked) {
      this.isHolding = true;
      this.heldChunk = chunk;
      this.heldContext = currentContext();
    } else {
      this.transform(chunk, TURNS_TO_WRITE);
    }
  }

  resume(): void {
    const { heldChunk, writable } = this;
    enterContext(this.heldContext);
    this.heldChunk = this.heldContext = undefined;
    if (writable.status === 'erroring') later(writeFailedStep, writable, writable.storedError);
    else this.transform(heldChunk, TURNS_TO_WRITE_HELD);
  }

  private transform(chunk: unknown, turnsToWrite: number): void {
    const { transformer } = this;
    if (transformer === undefined) {
      this.failAfterCancel();
      return;
    }
    this.turnsToWrite = turnsToWrite;
    let result: unknown;
    try {
      result = transformer.transform(chunk, this);
    } catch (error) {
      later(transformFailedStep, this, error);
      return;
    }
    if (isObject(result)) when(result, this, transformedStep, transformFailedStep);
    else if (transformer.isScript && this.isPiped) later(writtenStep, this.writable);
    else this.transformed(0);
  }

  /** The readable side is being cancelled, which will fail the writable side. */
  private failAfterCancel(): void {
    const fail = (writable: WebWritableState) => writable.writeFailed(writable.storedError);
    when(this.ending?.promise, this.writable, fail, fail);
  }

  transformed(turnsTaken: number): void {
    if (this.isPiped) this.writable.written();
    else afterTurns(this.turnsToWrite - turnsTaken, writtenStep, this.writable);
  }

  transformFailed(reason: unknown): void {
    this.error(reason);
    afterTurns(this.turnsToWrite - 1, writeFailedStep, this.writable, reason);
  }

  /** Makes the transformer's last call, unless that has been made. */
  private end(
    call: (transformer: Transformer) => unknown,
    onDone: (state: TransformState) => void,
    onFailure: (state: TransformState, reason: unknown) => void,
  ): Promise<void> {
    if (this.ending === undefined) {
      const { transformer } = this;
      this.ending = new Outcome();
      this.transformer = undefined;
      try {
        when(wrapped(transformer && call(transformer)), this, onDone, onFailure);
      } catch (error) {
        later(onFailure, this, error);
      }
    }
    return this.ending.promise;
  }

  close(): Promise<void> {
    return this.end((transformer) => transformer.flush?.(this), flushedStep, endFailedStep);
  }

  flushed(): void {
    this.readable.close();
    if (this.readable.status === 'errored') this.ending?.reject(this.readable.storedError);
    else this.ending?.resolve();
  }

  endFailed(reason: unknown): void {
    this.readable.error(reason);
    this.ending?.reject(reason);
  }

  abort(reason: unknown): Promise<void> {
    const onDone = () => {
      if (this.readable.status === 'errored') this.ending?.reject(this.readable.storedError);
      this.readable.error(reason);
      this.ending?.resolve();
    };
    return this.end((transformer) => transformer.cancel?.(reason), onDone, endFailedStep);
  }

  cancel(reason: unknown): Promise<void> {
    const onDone = () => {
      if (this.writable.status === 'errored') this.ending?.reject(this.writable.storedError);
      this.failWritable(reason);
      this.ending?.resolve();
    };
    const onFailure = (_: unknown, error: unknown) => {
      this.failWritable(error);
      this.ending?.reject(error);
    };
    return this.end((transformer) => transformer.cancel?.(reason), onDone, onFailure);
  }
}
