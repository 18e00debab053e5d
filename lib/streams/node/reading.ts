// How chunks move through a Readable: in by push(), out by read() or 'data', and the ticks in between.

import { Buffer } from '../../core/buffer/buffer';
import { ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { nextTick } from '../../core/loop/ticks';
import { asBuffer, invalidChunk } from './chunk';
import { ERR_STREAM_PUSH_AFTER_EOF, ERR_STREAM_UNSHIFT_AFTER_END_EVENT } from './errors';
import { fail } from './lifecycle';
import type { Readable } from './readable';
import type { ReadableState } from './readable-state';
import type { Writable } from './writable';

type HalfOpen = Partial<Writable> & { allowHalfOpen?: boolean };

const LARGEST_READ = 2 ** 30;

export function push(stream: Readable, state: ReadableState, input: unknown, encoding?: BufferEncoding): boolean {
  if (input === null) return endInput(stream, state);
  let chunk = input;
  let isDecoded = false;
  if (!state.objectMode) {
    if (typeof input === 'string') {
      const from = encoding || state.defaultEncoding;
      isDecoded = from === state.encoding;
      if (!isDecoded) chunk = Buffer.from(input, from);
    } else if (ArrayBuffer.isView(input)) {
      chunk = asBuffer(input);
    } else if (input !== undefined) {
      return refuse(stream, invalidChunk(input));
    }
    if (chunk === undefined || (chunk as Buffer).length === 0) return pushNothing(stream, state);
  }
  if (state.ended) return refuse(stream, ERR_STREAM_PUSH_AFTER_EOF());
  if (state.lifecycle.isBroken) return false;

  if (state.decoder !== null && !isDecoded && !(state.objectMode && encoding)) {
    chunk = state.decoder.write(chunk as Buffer);
    if (chunk === '' && !state.objectMode) return pushNothing(stream, state);
  }
  state.reading = false;
  return accept(stream, state, chunk, false);
}

export function unshift(stream: Readable, state: ReadableState, input: unknown, encoding?: BufferEncoding): boolean {
  if (input === null) return endInput(stream, state);
  let chunk = input;
  if (!state.objectMode) {
    if (typeof input === 'string') {
      const from = encoding || state.defaultEncoding;
      if (from !== state.encoding) chunk = Buffer.from(input, from);
      if (from !== state.encoding && state.encoding) chunk = (chunk as Buffer).toString(state.encoding);
    } else if (ArrayBuffer.isView(input)) {
      chunk = asBuffer(input);
    } else if (input !== undefined) {
      return refuse(stream, invalidChunk(input));
    }
    if (chunk === undefined || (chunk as Buffer).length === 0) return state.wantsMore;
  }
  if (state.endEmitted) return refuse(stream, ERR_STREAM_UNSHIFT_AFTER_END_EVENT());
  return !state.lifecycle.isBroken && accept(stream, state, chunk, true);
}

function refuse(stream: Readable, error: Error): false {
  fail(stream, error);
  return false;
}

function pushNothing(stream: Readable, state: ReadableState): boolean {
  state.reading = false;
  scheduleFill(stream, state);
  return state.wantsMore;
}

function accept(stream: Readable, state: ReadableState, chunk: unknown, atFront: boolean): boolean {
  if (state.flowing && state.length === 0 && !state.sync && stream._events?.data !== undefined) {
    state.forgetFullDestinations();
    state.dataEmitted = true;
    stream.emit('data', chunk);
  } else {
    state.enqueue(chunk, atFront);
    if (state.needReadable) scheduleReadable(stream, state);
  }
  scheduleFill(stream, state);
  return state.wantsMore;
}

function endInput(stream: Readable, state: ReadableState): false {
  state.reading = false;
  if (state.ended) return false;
  const remainder = state.decoder?.end();
  if (remainder) state.enqueue(remainder, false);
  state.ended = true;
  if (state.sync) {
    scheduleReadable(stream, state);
  } else {
    state.needReadable = false;
    state.emittedReadable = true;
    announceReadable(stream, state);
  }
  return false;
}

/** How much a read of `size` takes now. No size asks for whatever is at hand. */
function available(state: ReadableState, size: number | undefined): number {
  const { length } = state;
  if (length === 0 || (size !== undefined && size <= 0)) return 0;
  if (state.objectMode) return 1;
  if (size === undefined) return state.flowing || !state.decoder ? (state.chunks.peek() as Buffer).length : length;
  if (size <= length) return size;
  return state.ended ? length : 0;
}

/** Also raises the high-water mark to a power of two that holds the read, which could not be met otherwise. */
function admitSize(state: ReadableState, requested: unknown): number | undefined {
  const size = Number.isInteger(requested) ? (requested as number) : Number.parseInt(requested as string, 10);
  if (size > state.highWaterMark) {
    if (size > LARGEST_READ) throw ERR_OUT_OF_RANGE('size', '<= 1GiB', size);
    state.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
  }
  return Number.isNaN(size) ? undefined : size;
}

export function read(stream: Readable, state: ReadableState, requested: unknown): unknown {
  const size = requested === undefined || requested === 0 ? requested : admitSize(state, requested);
  if (size !== 0) state.emittedReadable = false;
  if (state.ended && state.length === 0) {
    scheduleEnd(stream, state);
    return null;
  }
  if (size === 0 && state.needReadable && !state.wantsMore) {
    scheduleReadable(stream, state);
    return null;
  }

  const { lifecycle } = state;
  let amount = available(state, size);
  if (!state.ended && !state.reading && lifecycle.constructed && !lifecycle.isBroken) {
    if (state.needReadable || state.length === 0 || state.length - amount < state.highWaterMark) {
      askSource(stream, state);
      if (!state.reading) amount = available(state, size);
    }
  }

  const chunk = amount > 0 ? state.dequeue(amount) : null;
  if (amount > 0) state.forgetFullDestinations();
  else if (state.length <= state.highWaterMark) state.needReadable = true;
  if (state.length === 0) {
    if (!state.ended) state.needReadable = true;
    else if (size !== amount) scheduleEnd(stream, state);
  }
  if (amount > 0 && !lifecycle.errorEmitted && !lifecycle.closeEmitted) {
    state.dataEmitted = true;
    stream.emit('data', chunk);
  }
  return chunk;
}

function askSource(stream: Readable, state: ReadableState): void {
  state.reading = state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

export function scheduleReadable(stream: Readable, state: ReadableState): void {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  nextTick(announceReadable, stream, state);
}

function announceReadable(stream: Readable, state: ReadableState): void {
  if (!state.lifecycle.isBroken && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  if (!state.flowing && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
  pour(stream, state);
}

export function scheduleFill(stream: Readable, state: ReadableState): void {
  if (state.readingMore || state.reading || !state.lifecycle.constructed) return;
  state.readingMore = true;
  nextTick(fill, stream, state);
}

/** Reads ahead up to the high-water mark, for as long as the source answers at once. */
function fill(stream: Readable, state: ReadableState): void {
  for (let before = -1; before !== state.length && !state.ended && !state.reading; ) {
    if (state.length >= state.highWaterMark && !(state.flowing && state.length === 0)) break;
    before = state.length;
    stream.read(0);
  }
  state.readingMore = false;
}

/** Turns the queue into 'data' events until it is empty or the stream is paused. */
function pour(stream: Readable, state: ReadableState): void {
  while (state.flowing) if (stream.read() === null) return;
}

export function scheduleResume(stream: Readable, state: ReadableState): void {
  if (state.resumeScheduled) return;
  state.resumeScheduled = true;
  nextTick(startFlowing, stream, state);
}

function startFlowing(stream: Readable, state: ReadableState): void {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  pour(stream, state);
  if (state.flowing && !state.reading) stream.read(0);
}

function scheduleEnd(stream: Readable, state: ReadableState): void {
  if (!state.endEmitted) nextTick(announceEnd, stream, state);
}

function announceEnd(stream: Readable, state: ReadableState): void {
  const { lifecycle } = state;
  // unshift() may have put something back since.
  if (state.endEmitted || state.length > 0 || lifecycle.errored || lifecycle.closeEmitted) return;
  state.endEmitted = true;
  stream.emit('end');

  const duplex = stream as unknown as HalfOpen;
  const writing = duplex._writableState;
  if (duplex.allowHalfOpen === false && duplex.writable) nextTick(endWritableSide, duplex);
  else if (lifecycle.autoDestroy && (!writing || writing.finished || writing.writable === false)) stream.destroy();
}

function endWritableSide(duplex: HalfOpen): void {
  if (duplex.writable && !duplex.writableEnded && !duplex.destroyed) duplex.end?.();
}
