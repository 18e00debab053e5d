// What JavaScript has scheduled, in memory that the native loop reads: runtime::Schedule.

import * as native from '../../native/loop';
import { onStart } from '../library/startup';

export const enum Slot {
  TicksPending,
  NextTimer,
  ReferencedTimers,
  /** 0 for none, 1 for some, 2 while a batch is under way. */
  ImmediatesPending,
  ReferencedImmediates,
}

export let schedule: Float64Array;

onStart(() => {
  schedule = new Float64Array(native.schedule());
});
