// Brings a process's servers to rest without losing a request. A loop does this when it leaves, and so does each
// cluster worker under it.

import { setInterval } from '../../core/loop/timers';
import {
  type DrainableConnection,
  type DrainableSession,
  kConnections,
  kDrainable,
  kSessions,
} from '../../io/net/drain';
import type { Server } from '../../io/net/server';
import { now } from '../../native/loop';

const STEP = 20;
// By then, the kernel's queue of new connections is empty, and a successor has taken the idle ones.
export const HAND_OVER_STEPS = 12;
// Closing a connection loses a request that is on its way, so only one that stays quiet is closed. A client that
// is merely between requests is told to close by its next response. A reload is in less of a hurry.
const QUIET_STEPS = 50;
const QUIET_STEPS_IN_A_RELOAD = 150;
// For a round trip: a TLS connection is not yet an HTTP one while it shakes hands, and an HTTP/2 client must see
// the first GOAWAY.
const ROUND_TRIP_STEPS = 50;
// By then, a connection that another loop was passing to this one has arrived.
const LEAST_STEPS = 3;

export interface WindDown {
  /** Those that listen, and those that have closed but still have connections. It may grow. */
  servers: ReadonlySet<Server>;
  /** In milliseconds. */
  limit: number;
  /** Other processes go on serving. */
  hasSuccessor: boolean;
  /** Comes first in each step. Returns whether something besides the servers must still be waited for. */
  onStep(steps: number): boolean;
  /** Whether SIGTERM handlers will run afterwards. */
  hasHandlers(): boolean;
  onRested(): void;
}

const hasRequests = (server: Server) => Boolean(server[kConnections]?.size || server[kSessions]?.size);

export function windDown({ servers, limit, hasSuccessor, onStep, hasHandlers, onRested }: WindDown): void {
  // Streams may end only when the application's handlers end them, so those get half of the time.
  const handlersDue = now() + limit / 2;
  const quietSteps = Math.min(hasSuccessor ? QUIET_STEPS_IN_A_RELOAD : QUIET_STEPS, limit / 4 / STEP);
  const quiet = new WeakMap<DrainableConnection, { requests: number; since: number }>();
  const warned = new WeakMap<DrainableSession, number>();
  let steps = 0;
  let lastUnread = 0;
  let hasRested = false;

  function closeConnection(connection: DrainableConnection): void {
    connection.askToClose();
    const seen = quiet.get(connection);
    const { isIdle } = connection;
    if (!isIdle && !connection.isAbandoned) {
      quiet.delete(connection);
    } else if (isIdle && connection.unreadBytes > 0) {
      quiet.delete(connection);
      lastUnread = steps;
    } else if (seen?.requests !== connection.requestCount) {
      quiet.set(connection, { requests: connection.requestCount, since: steps });
    } else if (steps - seen.since >= quietSteps) {
      connection.destroy();
    }
  }

  function closeSession(session: DrainableSession): void {
    const since = warned.get(session);
    if (since === undefined) session.shutDown();
    if (since === undefined || session.unreadBytes > 0) warned.set(session, steps);
    else if (steps - since >= ROUND_TRIP_STEPS) session.close();
  }

  function mustWait(): boolean {
    const isLate = now() >= handlersDue;
    // A handler's server.close() would take a connection whose request is still in the kernel for an idle one.
    if (steps < LEAST_STEPS || lastUnread === steps) return true;
    if (servers.values().some(hasRequests) && !(isLate && hasHandlers())) return true;
    // Only the application knows when the connections of another protocol are done.
    const deserveTime = (server: Server) =>
      steps - lastUnread < ROUND_TRIP_STEPS || !(hasHandlers() || server[kConnections] || server[kSessions]);
    return !isLate && servers.values().some((server) => server._connections > 0 && deserveTime(server));
  }

  function step(): void {
    const isWaitingForOthers = onStep(++steps);
    for (const server of servers) {
      // A successor gets the first chance: the sentinel hands it each connection that falls idle.
      if (!hasSuccessor || steps > HAND_OVER_STEPS) server[kConnections]?.forEach(closeConnection);
      for (const session of server[kSessions] ?? []) closeSession(session[kDrainable]);
    }
    if (hasRested || isWaitingForOthers || mustWait()) return;
    hasRested = true;
    timer.unref();
    onRested();
  }

  const timer = setInterval(step, STEP);
  step();
}
