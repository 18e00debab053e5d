// Bytes that reach a Writable's destination without passing through write(). The stream counts them as its
// write in progress, so `writableLength`, 'drain' and the order of later writes are as if they had passed.

import type { Writable } from './writable';
import { begin, ignore } from './writing';

type Stream = Pick<Writable, '_writableState'>;

/** Begins such a write, or adds to the write in progress. */
export function countOutsideWrite(stream: Stream, size: number): void {
  const state = stream._writableState;
  if (state.writing) {
    state.writelen += size;
  } else {
    state.pendingcb++;
    begin(stream as Writable, state, size, ignore);
    state.sync = false;
  }
  state.length += size;
  if (state.length >= state.highWaterMark) state.needDrain = true;
}

/** Ends it. The stream's events follow in a later tick. */
export function finishOutsideWrite(stream: Stream): void {
  const state = stream._writableState;
  state.sync = true;
  state.onwrite?.();
  state.sync = false;
}
