// How a loop ends, for a drain or a reload: it stops accepting, lets its connections finish, and then gives
// the application its SIGTERM.

import { setInterval } from '../../core/loop/timers';
import { processEvents } from '../../core/process/emitter';
import { type DrainableConnection, kConnections, kSessions } from '../../io/net/drain';
import type { Server } from '../../io/net/server';
import { signals } from '../../io/os/constants';
import { now } from '../../native/loop';
import * as native from '../../native/serve';
import { exit } from '../process/lifecycle';
import { servers, WatchedListener } from './listener';

const STEP = 20;
// Closing a connection loses a request that is on its way, so only one that has been quiet is closed. Time is
// counted in steps, between which the loop has looked for events.
const QUIET_STEPS = 12;
// A TLS connection is not yet an HTTP one while it shakes hands.
const HANDSHAKE_STEPS = 50;
// By then, a connection that another loop was passing to this one has arrived.
const LEAST_STEPS = 3;

const hasRequests = (server: Server) => Boolean(server[kConnections]?.size || server[kSessions]?.size);

export function leave(hasSuccessor: boolean, beforeHandlers: () => void): void {
  // Streams may end only when the application's handlers end them, so those get half of the time.
  const handlersDue = now() + native.drainLimit() / 2;
  const quiet = new WeakMap<DrainableConnection, { requests: number; since: number }>();
  let steps = 0;
  let handlersRan = false;

  function windDown(connection: DrainableConnection): void {
    connection.askToClose();
    const seen = quiet.get(connection);
    if (!connection.isIdle) quiet.delete(connection);
    else if (seen?.requests !== connection.requestCount)
      quiet.set(connection, { requests: connection.requestCount, since: steps });
    else if (steps - seen.since >= QUIET_STEPS) connection.destroy();
  }

  function step(): void {
    steps++;
    for (const server of servers) {
      if (server._handle instanceof WatchedListener) server._handle.stopAccepting(hasSuccessor);
      // A successor gets the first chance: the sentinel hands it each connection that falls idle.
      if (!hasSuccessor || steps > QUIET_STEPS) server[kConnections]?.forEach(windDown);
      for (const session of server[kSessions] ?? []) session.close();
    }
    if (steps < LEAST_STEPS || handlersRan) return;

    const hasHandlers = processEvents.listenerCount('SIGTERM') > 0;
    const isLate = now() >= handlersDue;
    if (servers.values().some(hasRequests) && !(isLate && hasHandlers)) return;
    // Only the application knows when the connections of another protocol are done.
    const deserveTime = (server: Server) => steps < HANDSHAKE_STEPS || !(hasHandlers || server[kConnections]);
    if (!isLate && servers.values().some((server) => server._connections > 0 && deserveTime(server))) return;
    if (!hasHandlers) exit();
    handlersRan = true;
    timer.unref();
    beforeHandlers();
    processEvents.emit('SIGTERM', 'SIGTERM', signals.SIGTERM);
  }

  const timer = setInterval(step, STEP);
  step();
}
