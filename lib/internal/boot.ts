// Runs at build time. Whatever this imports is in the snapshot; the rest of lib/ loads on first use.

import * as native from '../native/loop';
import { isActive as isServing } from '../native/serve';
import { isWorker } from '../native/worker';
import { installGlobals } from './globals';
import { loadPublic } from './library';
import { runImmediates } from './loop/immediates';
import { trackRejections } from './loop/rejections';
import { runEvent, runTicks } from './loop/ticks';
import { runTimers } from './loop/timers';
import { runMain } from './main';
import { optionValue } from './options';
import { onFinish, onIdle } from './process/lifecycle';
import { defineProcess, startProcess } from './process/object';
import { onUncaught } from './process/uncaught';
import { runStartTasks } from './startup';

defineProcess();
installGlobals();
const onRejection = trackRejections(() => require('./process/rejections'));

// What nearly every program loads, and would load several times as slowly as it is restored.
// Add little: each worker restores the whole snapshot. node:http alone would slow its start by 8%.
for (const id of ['buffer', 'console', 'events', 'fs', 'net', 'path', 'stream', 'url', 'util']) loadPublic(id);
require('./process/stdio-streams');
// A worker starts a seventh sooner with these.
for (const id of ['./worker/start', './worker/worker', '../web/messaging']) require(id);

// Or a script would find the library's last match in RegExp.input.
/^/.test('');

const OPENSSL_FLAGS = ['--openssl-config', '--openssl-legacy-provider', '--secure-heap'];

export function start(): void {
  native.setHooks({ runEvent, runTicks, runTimers, runImmediates, onUncaught, onRejection, onIdle, onFinish });
  startProcess();
  runStartTasks();
  if (isWorker()) {
    require('./worker/start').runWorker();
    return;
  }
  if (OPENSSL_FLAGS.some((flag) => optionValue(flag))) require('./crypto/settings').applyOpenSslFlags();
  if (isServing()) require('./serve/start').startServing();
  if (process.env.NODE_CHANNEL_FD) require('./child-process/parent-channel').connectToParent();
  if (process.env.NODE_UNIQUE_ID) require('./cluster/member').joinCluster();
  runMain();
}
