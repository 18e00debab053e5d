// What the flags and NODE_V8_COVERAGE ask of the inspector before a program runs.

import { optionEnabled, optionGiven, optionValue } from '../../core/library/options';
import { clearInterval, setInterval } from '../../core/loop/timers';
import { debugging } from '../../core/process/debugging';
import * as native from '../../native/inspector';
import { isActive as isServing } from '../../native/serve';
import { listen } from './server';

const RETRY_MS = 250;

/** A loop that replaces another gets its port once that has finished its requests. */
function listenWhenFree(): void {
  const timer = setInterval(() => {
    try {
      native.open();
      clearInterval(timer);
    } catch {
      // It is still taken.
    }
  }, RETRY_MS).unref();
}

export function applyInspectorFlags(): void {
  // The test runner leaves the port to the processes that run the tests.
  if (optionEnabled('--test') && optionValue('--test-isolation') !== 'none') return;
  const failure = listen();
  if (failure === 'EADDRINUSE' && isServing()) listenWhenFree();
  if (!failure && (optionGiven('--inspect-brk') || optionGiven('--inspect-wait'))) native.waitForDebugger();
}

/** Comes after the modules that are preloaded, which are not the program. */
export function preparePauseAtStart(): void {
  if (native.url() === undefined) return;
  debugging.pauseAtStart = () => {
    debugging.pauseAtStart = undefined;
    native.pauseOnNextCall();
  };
}
