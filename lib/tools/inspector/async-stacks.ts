// Tells V8 which call scheduled each callback, so that a debugger's stack goes on past it. V8 follows promises itself.

import { AsyncHook } from '../../core/async/hooks';
import * as native from '../../native/inspector';

const hook = new AsyncHook({
  init: (id, type) => native.taskScheduled(id as number, type as string),
  before: (id) => native.taskStarted(id as number),
  after: (id) => native.taskFinished(id as number),
  destroy: (id) => native.taskCanceled(id as number),
  trackPromises: false,
});

export function followCallbacks(areWanted: boolean): void {
  if (areWanted) hook.enable();
  else hook.disable();
}
