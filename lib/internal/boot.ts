// Runs at build time. Whatever this imports is in the snapshot; the rest of lib/ loads on first use.

import * as native from '../native/loop';
import { installGlobals } from './globals';
import { runImmediates } from './loop/immediates';
import { trackRejections } from './loop/rejections';
import { runTicks } from './loop/ticks';
import { runTimers } from './loop/timers';
import { runMain } from './main';
import { onFinish, onIdle } from './process/lifecycle';
import { defineProcess, startProcess } from './process/object';
import { onUncaught } from './process/uncaught';
import { runStartTasks } from './startup';

defineProcess();
installGlobals();
const onRejection = trackRejections(() => require('./process/rejections'));

export function start(): void {
  native.setHooks({ runTicks, runTimers, runImmediates, onUncaught, onRejection, onIdle, onFinish });
  startProcess();
  runStartTasks();
  if (process.env.NODE_CHANNEL_FD) require('./child-process/parent-channel').connectToParent();
  runMain();
}
