// How chunks move through a Writable: one write at a time, then _final() and 'finish'.

import { Buffer } from '../../core/buffer/buffer';
import { nextTick } from '../../core/loop/ticks';
import { asBuffer, invalidChunk } from './chunk';
import { checkEncoding } from './defaults';
import {
  ERR_MULTIPLE_CALLBACK,
  ERR_STREAM_ALREADY_FINISHED,
  ERR_STREAM_DESTROYED,
  ERR_STREAM_NULL_VALUES,
  ERR_STREAM_WRITE_AFTER_END,
} from './errors';
import { fail, failSoon } from './lifecycle';
import type { AnyStream, BufferedWrite, Callback } from './types';
import type { Writable } from './writable';
import type { Receipt, WritableState } from './writable-state';

/** Stands for a missing callback, for which no tick is spent. */
export function ignore(): void {}

/** Returns whether there is room for more, or the error that the write was refused with. */
export function write(
  stream: Writable,
  input: unknown,
  given: string | undefined,
  callback: Callback,
): boolean | Error {
  const state = stream._writableState;
  if (input === null) throw ERR_STREAM_NULL_VALUES();
  let chunk = input;
  let encoding = given;
  if (!state.objectMode) {
    if (!encoding) encoding = state.defaultEncoding;
    else if (encoding !== 'buffer') checkEncoding(encoding);
    if (typeof input !== 'string') {
      if (!ArrayBuffer.isView(input)) throw invalidChunk(input);
      chunk = asBuffer(input);
      encoding = 'buffer';
    } else if (state.decodeStrings) {
      chunk = Buffer.from(input, encoding as BufferEncoding);
      encoding = 'buffer';
    }
  }

  const { lifecycle } = state;
  if (state.ending || lifecycle.destroyed) {
    const error = state.ending ? ERR_STREAM_WRITE_AFTER_END() : ERR_STREAM_DESTROYED('write');
    nextTick(callback, error);
    failSoon(stream, error);
    return error;
  }

  const size = state.sizeOf(chunk);
  state.length += size;
  state.pendingcb++;
  if (state.writing || state.corked > 0 || lifecycle.errored !== null || !lifecycle.constructed) {
    state.postpone({ chunk, encoding, callback });
  } else {
    stream._write(chunk, encoding as string, begin(stream, state, size, callback));
    state.sync = false;
  }
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !lifecycle.isBroken;
}

/** Marks a write as in progress, and returns what completes it. */
export function begin(stream: Writable, state: WritableState, size: number, callback: Callback): Callback {
  state.writelen = size;
  state.writecb = callback;
  state.writing = state.sync = true;
  state.onwrite ??= complete.bind(stream);
  return state.onwrite;
}

function complete(this: Writable, error?: Error | null): void {
  const state = this._writableState;
  const { writecb: callback, sync } = state;
  if (callback === null) {
    fail(this, ERR_MULTIPLE_CALLBACK());
    return;
  }
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;
  state.writelen = 0;

  if (error) {
    state.lifecycle.record(error);
    if (sync) nextTick(reportFailure, this, state, callback, error);
    else reportFailure(this, state, callback, error);
    return;
  }
  if (state.bufferedRequestCount > 0) flushBacklog(this, state);
  if (sync) acknowledgeSoon(this, state, callback);
  else acknowledge(this, state, callback, 1);
}

function reportFailure(stream: Writable, state: WritableState, callback: Callback, error: Error): void {
  state.pendingcb--;
  callback(error);
  abandon(state);
  fail(stream, error);
}

function acknowledgeSoon(stream: Writable, state: WritableState, callback: Callback): void {
  if (state.receipt?.callback === callback) {
    state.receipt.count++;
  } else if (callback !== ignore || (state.needDrain && state.length === 0) || state.lifecycle.destroyed) {
    state.receipt = { callback, count: 1 };
    nextTick(redeem, stream, state, state.receipt);
  } else {
    state.pendingcb--;
    if (state.ending) tryFinish(stream, state, true);
  }
}

function redeem(stream: Writable, state: WritableState, receipt: Receipt): void {
  state.receipt = undefined;
  acknowledge(stream, state, receipt.callback, receipt.count);
}

function acknowledge(stream: Writable, state: WritableState, callback: Callback, count: number): void {
  const { lifecycle } = state;
  if (state.needDrain && state.length === 0 && !state.ending && !lifecycle.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  for (let i = 0; i < count; i++) {
    state.pendingcb--;
    callback(null);
  }
  if (lifecycle.destroyed) abandon(state);
  if (state.ending) tryFinish(stream, state, true);
}

/** Fails the writes and end() callbacks that will now never have their turn. */
export function abandon(state: WritableState): void {
  if (state.writing) return;
  for (const { chunk, callback } of state.backlog?.drain() ?? []) {
    state.length -= state.sizeOf(chunk);
    if (callback !== ignore) callback(state.lifecycle.errored ?? ERR_STREAM_DESTROYED('write'));
  }
  if (state.endCallbacks) answerEnd(state, state.lifecycle.errored ?? ERR_STREAM_DESTROYED('end'));
}

function answerEnd(state: WritableState, error: Error | null): void {
  const callbacks = state.endCallbacks;
  if (callbacks === undefined) return;
  state.endCallbacks = undefined;
  for (const callback of callbacks) callback(error);
}

export function flushBacklog(stream: Writable, state: WritableState): void {
  const { backlog, lifecycle } = state;
  if (backlog === undefined || state.corked > 0 || state.bufferProcessing || !lifecycle.constructed) return;
  state.bufferProcessing = true;
  // A write that fails stops the rest. An earlier error, such as a write after the end, takes nothing from them.
  const { errored } = lifecycle;
  while (backlog.size > 0 && !state.writing && !lifecycle.destroyed && lifecycle.errored === errored) {
    if (backlog.size > 1 && stream._writev) {
      const writes = backlog.drain();
      state.pendingcb -= writes.length - 1;
      stream._writev(writes, begin(stream, state, state.length, callbackOfAll(writes)));
    } else {
      const { chunk, encoding, callback } = backlog.shift() as BufferedWrite;
      stream._write(chunk, encoding as string, begin(stream, state, state.sizeOf(chunk), callback));
    }
    state.sync = false;
  }
  state.bufferProcessing = false;
}

function callbackOfAll(writes: BufferedWrite[]): Callback {
  // Collected now, since _writev() may edit the array.
  let callbacks: Callback[] | undefined;
  for (const { callback } of writes) {
    if (callback === ignore) continue;
    callbacks ??= [];
    callbacks.push(callback);
  }
  if (callbacks === undefined) return ignore;
  return (error) => {
    for (const callback of callbacks) callback(error);
  };
}

/** `refusal` is the error that the last chunk was refused with, if it was. */
export function end(stream: Writable, refusal: Error | undefined, callback: Callback | undefined): void {
  const state = stream._writableState;
  const { lifecycle } = state;
  if (state.corked > 0) {
    state.corked = 1;
    stream.uncork();
  }
  const isFirst = !refusal && !state.ending && lifecycle.errored === null;
  const wasDestroyed = lifecycle.destroyed;
  if (isFirst) {
    state.ending = true;
    tryFinish(stream, state, true);
    state.ended = true;
  }
  if (callback === undefined) return;

  let error = refusal;
  if (!error && (!isFirst || wasDestroyed)) {
    if (state.finished) error = ERR_STREAM_ALREADY_FINISHED('end');
    else if (lifecycle.destroyed) error = ERR_STREAM_DESTROYED('end');
  }
  if (error || lifecycle.errored) {
    nextTick(callback, error ?? lifecycle.errored);
  } else {
    state.endCallbacks ??= [];
    state.endCallbacks.push(callback);
  }
}

function isWrittenOut(state: WritableState): boolean {
  const { lifecycle } = state;
  if (!state.ending || state.finished || state.writing || state.length > 0 || state.bufferedRequestCount > 0)
    return false;
  return lifecycle.constructed && !lifecycle.isBroken && !lifecycle.errorEmitted && !lifecycle.closeEmitted;
}

export function tryFinish(stream: Writable, state: WritableState, isDeferred: boolean): void {
  if (!isWrittenOut(state)) return;
  if (!state.finalCalled && !state.prefinished) {
    state.finalCalled = true;
    if (typeof stream._final === 'function') runFinal(stream, state);
    else announcePrefinish(stream, state);
  }
  if (state.pendingcb > 0) return;
  state.pendingcb++;
  if (isDeferred) nextTick(confirmFinish, stream, state);
  else confirmFinish(stream, state);
}

function runFinal(stream: Writable, state: WritableState): void {
  let isSettled = false;
  const settle: Callback = (error) => {
    if (isSettled) return fail(stream, error ?? ERR_MULTIPLE_CALLBACK());
    isSettled = true;
    state.pendingcb--;
    if (error) {
      answerEnd(state, error);
      fail(stream, error, state.sync);
    } else if (isWrittenOut(state)) {
      announcePrefinish(stream, state);
      state.pendingcb++;
      nextTick(announceFinish, stream, state);
    }
  };
  state.pendingcb++;
  state.sync = true;
  try {
    stream._final?.(settle);
  } catch (error) {
    settle(error as Error);
  }
  state.sync = false;
}

function announcePrefinish(stream: Writable, state: WritableState): void {
  state.prefinished = true;
  stream.emit('prefinish');
}

function confirmFinish(stream: Writable, state: WritableState): void {
  if (isWrittenOut(state)) announceFinish(stream, state);
  else state.pendingcb--;
}

function announceFinish(stream: Writable, state: WritableState): void {
  state.pendingcb--;
  state.finished = true;
  answerEnd(state, null);
  stream.emit('finish');
  const reading = (stream as AnyStream)._readableState;
  if (state.lifecycle.autoDestroy && (!reading || reading.endEmitted || reading.readable === false)) stream.destroy();
}
