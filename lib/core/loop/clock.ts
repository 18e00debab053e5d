// The monotonic clock.

import * as native from '../../native/timing';
import { onStart } from '../library/startup';

let milliseconds: Float64Array;
let nanoseconds: BigUint64Array;

onStart(() => {
  const reading = native.shareReading();
  milliseconds = new Float64Array(reading, 0, 1);
  nanoseconds = new BigUint64Array(reading, Float64Array.BYTES_PER_ELEMENT, 1);
});

/** Milliseconds since the process began. */
export function now(): number {
  native.readClock();
  return milliseconds[0];
}

/** Since an arbitrary moment. */
export function nowInNanoseconds(): bigint {
  native.readClock();
  return nanoseconds[0];
}
