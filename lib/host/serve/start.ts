// Runs before the application, if a flag for serving under load was given.

import { serving } from '../../core/process/serving';
import { addListenerSource, ownSockets } from '../../io/net/listener';
import * as native from '../../native/serve';
import { interceptSignal } from '../process/signals';
import { leave } from './leave';
import { servers, supervisorSockets, WatchedListener } from './listener';
import { markRequests } from './marks';
import { publishMetrics } from './metrics';
import { offerSend, watchForSettling } from './readiness';

export function startServing(): void {
  serving.active = true;
  addListenerSource(ownSockets(WatchedListener));
  native.onMetricsWanted(publishMetrics);
  if (!native.isSupervised()) return;
  serving.relaysOutput = true;
  addListenerSource(supervisorSockets);
  markRequests();
  if (native.waitsForReady()) offerSend();
  watchForSettling(servers);
  // A service manager may send SIGTERM to every process, and not only to the supervisor.
  const stopIntercepting = interceptSignal('SIGTERM', native.beginDraining);
  native.onToldToLeave((hasSuccessor) => leave(hasSuccessor, stopIntercepting));
}
