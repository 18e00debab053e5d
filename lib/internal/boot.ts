// Runs at build time. Whatever this imports is in the snapshot; the rest of lib/ loads on first use.

import * as native from '../native/loop';
import { installGlobals } from './globals';
import { runImmediates } from './loop/immediates';
import { trackRejections } from './loop/rejections';
import { nextTick, runTicks } from './loop/ticks';
import { runTimers } from './loop/timers';
import { runMain } from './main';
import { onFinish, onIdle, onUncaught, rejectionListener } from './process/lifecycle';
import { runStartTasks } from './startup';

process.nextTick = nextTick as typeof process.nextTick;
installGlobals();
const onRejection = trackRejections(rejectionListener);

export function start(): void {
  native.setHooks({ runTicks, runTimers, runImmediates, onUncaught, onRejection, onIdle, onFinish });
  runStartTasks();
  runMain();
}
