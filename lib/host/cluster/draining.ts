// A worker's side of a drain: see supervised.ts.

import { ServerListener } from '../../io/net/listener';
import type { Server } from '../../io/net/server';
import { setAccepting } from '../../native/socket';
import { exit } from '../process/lifecycle';
import { emitSigterm, hasSigtermHandlers } from '../serve/handlers';
import { HAND_OVER_STEPS, windDown } from '../serve/wind-down';
import { post, type ToWorker } from './messages';
import type { Worker } from './worker';

export function drain(worker: Worker, servers: ReadonlySet<Server>, order: ToWorker & { act: 'drain' }): void {
  const { limit, hasSuccessor } = order;
  windDown({
    servers,
    limit,
    hasSuccessor,
    hasHandlers: () => order.hasHandlers || hasSigtermHandlers(),
    onStep(steps) {
      // If it accepts for itself and nobody else will, it first empties the kernel's queue.
      const accepting = [...servers].filter(({ _handle }) => _handle instanceof ServerListener && _handle.id !== 0);
      if (!hasSuccessor && steps < HAND_OVER_STEPS) return accepting.length > 0;
      for (const { _handle } of accepting) setAccepting(_handle?.id ?? 0, false);
      return false;
    },
    onRested: () => post(worker.process, { act: 'drained' }),
  });
}

export function finish(worker: Worker): void {
  if (!hasSigtermHandlers()) exit();
  emitSigterm();
  // The channel to the primary would keep the process running.
  worker.disconnect();
}
