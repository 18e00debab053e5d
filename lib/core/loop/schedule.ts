// What JavaScript has scheduled, in memory that the native loop reads: runtime::Schedule.

import * as native from '../../native/loop';
import { Slot } from '../../native/loop';
import { onStart } from '../library/startup';

export { Slot };

export let schedule: Float64Array;

onStart(() => {
  schedule = new Float64Array(native.schedule());
});
