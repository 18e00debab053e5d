// Runs before the application, if a flag for serving under load was given.

import { serving } from '../../core/process/serving';
import * as native from '../../native/serve';
import { interceptSignal } from '../process/signals';
import { leave } from './leave';
import { watchListeners } from './ports';

export function startServing(): void {
  serving.active = true;
  watchListeners(native.isSupervised());
  if (!native.isSupervised()) return;
  // A service manager may send it to every process, and not only to the supervisor.
  const stopIntercepting = interceptSignal('SIGTERM', native.beginDraining);
  native.onToldToLeave((hasSuccessor) => leave(hasSuccessor, stopIntercepting));
}
