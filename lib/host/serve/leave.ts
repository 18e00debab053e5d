// How a loop ends, for a drain or a reload: it stops accepting, lets its connections finish, and then gives
// the application its SIGTERM.

import * as native from '../../native/serve';
import { exit } from '../process/lifecycle';
import { emitSigterm, hasSigtermHandlers } from './handlers';
import { servers, WatchedListener } from './listener';
import { afterLastMetrics } from './metrics';
import { windDown } from './wind-down';

/** Processes that serve on this loop's behalf. */
export interface Workers {
  /** Called at every step of the drain. Returns whether they still have requests. */
  drain(hasSuccessor: boolean): boolean;
  /** For when this process has no SIGTERM handler that would end them. */
  finish(done: () => void): void;
}

export const delegates: { workers?: Workers } = {};

function finish(beforeHandlers: () => void): void {
  if (hasSigtermHandlers()) {
    beforeHandlers();
    emitSigterm();
  } else if (delegates.workers) {
    delegates.workers.finish(() => exit());
  } else {
    exit();
  }
}

export function leave(hasSuccessor: boolean, beforeHandlers: () => void): void {
  windDown({
    servers,
    limit: native.drainLimit(),
    hasSuccessor,
    hasHandlers: hasSigtermHandlers,
    onStep() {
      for (const { _handle: listener } of servers) {
        if (listener instanceof WatchedListener) listener.stopAccepting(hasSuccessor);
      }
      return delegates.workers?.drain(hasSuccessor) ?? false;
    },
    onRested: () => afterLastMetrics(() => finish(beforeHandlers)),
  });
}
