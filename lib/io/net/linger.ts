import type { Duplex } from 'node:stream';
import { withoutContext } from '../../core/loop/context';
import { setTimeout } from '../../core/loop/timers';

const LINGER_MS = 5000;

/**
 * Ends a socket, and drops what still arrives until the peer hangs up or some time has passed. Closing while the
 * peer still sends would reset the connection, and lose what the peer has yet to read.
 */
export function endAndLinger(socket: Duplex): void {
  socket.resume().end(() => {
    const timer = withoutContext(() => setTimeout(() => socket.destroy(), LINGER_MS).unref());
    socket.once('close', () => timer.close());
  });
}
