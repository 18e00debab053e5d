// The application's own part in a drain.

import { processEvents } from '../../core/process/emitter';
import { signals } from '../../io/os/constants';

export const hasSigtermHandlers = (): boolean => processEvents.listenerCount('SIGTERM') > 0;

export function emitSigterm(): void {
  processEvents.emit('SIGTERM', 'SIGTERM', signals.SIGTERM);
}
