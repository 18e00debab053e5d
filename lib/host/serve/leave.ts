// How a loop ends, for a drain or a reload: it stops accepting, lets its connections finish, and then gives
// the application its SIGTERM.

import { setInterval } from '../../core/loop/timers';
import { processEvents } from '../../core/process/emitter';
import { closeOwned } from '../../core/process/handles';
import type { Server } from '../../io/net/server';
import { signals } from '../../io/os/constants';
import { now } from '../../native/loop';
import * as native from '../../native/serve';
import type { ServerConnection } from '../../protocols/http/server/connection';
import type { HttpServer } from '../../protocols/http/server/server';
import { kState } from '../../protocols/http/symbols';
import { exit } from '../process/lifecycle';
import { ports, sessions } from './ports';

const STEP = 20;
// Closing a connection loses a request that is on its way, so only one that has been quiet is closed. Time is
// counted in steps, between which the loop has looked for events.
const QUIET_STEPS = 12;
// A TLS connection is not yet an HTTP one while it shakes hands.
const HANDSHAKE_STEPS = 50;
// By then, a connection that another loop was passing to this one has arrived.
const LEAST_STEPS = 3;

const connectionsOf = (server: Server): Set<ServerConnection> | undefined =>
  (server as HttpServer)[kState]?.connections;

/** To the application it is still listening, so that its own close() succeeds. */
function stopAccepting(server: Server, hasSuccessor: boolean): void {
  const handle = server._handle;
  const port = ports.get(server);
  if (!handle || port === undefined) return;
  const address = server.address();
  server.address = () => address;
  closeOwned(handle.id);
  handle.id = 0;
  handle.fd = -1;
  if (hasSuccessor) handle.lease?.release();
  else native.stopAccepting(port);
}

export function leave(hasSuccessor: boolean, beforeHandlers: () => void): void {
  // Streams may end only when the application's handlers end them, so those get half of the time.
  const handlersDue = now() + native.drainLimit() / 2;
  const servers = new Set<Server>();
  const quiet = new WeakMap<ServerConnection, { requests: number; since: number }>();
  let steps = 0;
  let handlersRan = false;

  function windDown(connection: ServerConnection): void {
    connection.askToClose();
    const seen = quiet.get(connection);
    if (!connection.isIdle) quiet.delete(connection);
    else if (seen?.requests !== connection.requestCount)
      quiet.set(connection, { requests: connection.requestCount, since: steps });
    else if (steps - seen.since >= QUIET_STEPS) connection.destroy();
  }

  function step(): void {
    for (const server of ports.keys()) {
      if (!servers.has(server)) stopAccepting(server, hasSuccessor);
      servers.add(server);
    }
    // A successor gets the first chance: the sentinel hands it each connection that falls idle.
    if (++steps > (hasSuccessor ? QUIET_STEPS : 0)) {
      for (const server of servers) connectionsOf(server)?.forEach(windDown);
    }
    for (const session of sessions) session.close();
    if (steps < LEAST_STEPS || handlersRan) return;

    const hasHandlers = processEvents.listenerCount('SIGTERM') > 0;
    const isLate = now() >= handlersDue;
    const hasRequests = sessions.size > 0 || servers.values().some((server) => connectionsOf(server)?.size);
    if (hasRequests && !(isLate && hasHandlers)) return;
    // Only the application knows when the connections of another protocol are done.
    const deserveTime = (server: Server) => steps < HANDSHAKE_STEPS || !(hasHandlers || connectionsOf(server));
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
