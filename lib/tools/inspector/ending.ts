// What the inspector does last in a realm.

import { debugging } from '../../core/process/debugging';
import { settleStdio } from '../../host/process/stdio';
import * as native from '../../native/inspector';
import { sendAllQueued } from '../../native/stream';

export function finishWithRealm(): void {
  debugging.onCrash = native.reportUncaught;
  debugging.isAttached = native.isAttached;
  debugging.afterStop = () => {
    // This unwinds to the debugger's own code, where the pause ends.
    throw new Error('The program has exited');
  };
  debugging.beforeEnd = (bySignal) => {
    native.finishCoverage();
    debugging.afterCoverage?.();
    if (bySignal) return;
    if (native.isAttached()) {
      // The wait may be long, and what the program wrote should not share it.
      sendAllQueued();
      settleStdio();
    }
    native.waitForDisconnect();
  };
}
