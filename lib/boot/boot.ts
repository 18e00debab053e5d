// Runs at build time. Whatever this imports is in the snapshot; the rest of lib/ loads on first use.

import { loadPublic } from '../core/library/loader';
import { optionValue } from '../core/library/options';
import { runStartTasks } from '../core/library/startup';
import { runImmediates } from '../core/loop/immediates';
import '../core/loop/promises';
import { trackRejections } from '../core/loop/rejections';
import { runEvent, runTicks } from '../core/loop/ticks';
import { runTimers } from '../core/loop/timers';
import { onFinish, onIdle } from '../host/process/lifecycle';
import { defineProcess, startProcess } from '../host/process/object';
import { onUncaught } from '../host/process/uncaught';
import * as native from '../native/loop';
import { isActive as isServing } from '../native/serve';
import { isWorker } from '../native/worker';
import { installGlobals } from './globals';
import { connectHooks } from './hooks';
import { runMain, runWorker } from './main';

connectHooks();
defineProcess();
installGlobals();
const onRejection = trackRejections(() => require(import('../host/process/rejections')));

// What nearly every program loads, and would load several times as slowly as it is restored.
// Add little: each worker restores the whole snapshot. node:http alone would slow its start by 8%.
for (const id of ['buffer', 'console', 'events', 'fs', 'net', 'path', 'stream', 'url', 'util']) loadPublic(id);
require(import('../host/process/stdio-streams'));
// A worker starts a seventh sooner with these.
require(import('../host/worker/worker'));
require(import('../api/web/messaging'));

// Or a script would find the library's last match in RegExp.input.
/^/.test('');

const OPENSSL_FLAGS = ['--openssl-config', '--openssl-legacy-provider', '--secure-heap'];

export function start(): void {
  // Packages that look for their caller, such as caller-callsite, expect every stack to have a method's frame.
  const loop = { runEvent, runTicks: runTicks.bind(process), runTimers, runImmediates };
  native.setHooks({ ...loop, onUncaught, onRejection, onIdle, onFinish });
  startProcess();
  runStartTasks();
  if (isWorker()) {
    runWorker();
    return;
  }
  if (process.env.OPENSSL_CONF || OPENSSL_FLAGS.some((flag) => optionValue(flag)))
    require(import('../io/crypto/settings')).applyOpenSslFlags();
  if (isServing()) require(import('../host/serve/start')).startServing();
  if (process.env.NODE_CHANNEL_FD) require(import('../io/child-process/parent-channel')).connectToParent();
  if (process.env.NODE_UNIQUE_ID) require(import('../host/cluster/member')).joinCluster();
  runMain();
}
