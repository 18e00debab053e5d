// Keeps a client from holding a server's memory for ever. A session that is merely idle is left alone.

import { setInterval } from '../../core/loop/timers';
import type { Socket } from './carrier';
import type { Http2Connection } from './connection';
import { ErrorCode } from './constants';
import type { Exchange } from './exchange';

/** The streams that have bytes waiting, and how many each has sent. */
function waitingStreams(connection: Http2Connection): Map<Exchange, number> {
  const waiting = new Map<Exchange, number>();
  for (const exchange of connection.exchanges.values()) {
    const unsent = connection.unsent(exchange.id);
    if (unsent > 0) waiting.set(exchange, exchange.bytesWritten - unsent);
  }
  return waiting;
}

export function watchForStalls(connection: Http2Connection, socket: Socket, timeout: number): void {
  let answered = true;
  let before = new Map<Exchange, number>();

  const timer = setInterval(() => {
    // The peer does not read, has stopped inside a frame, or is gone.
    if (!answered) {
      socket.destroy();
      return;
    }
    answered = false;
    if (connection.destroyed) return;
    connection.control.probe((error) => {
      answered = !error;
    });

    // While any of them moves, the others may only be waiting for their turn.
    const now = waitingStreams(connection);
    if ([...before].every(([exchange, sent]) => now.get(exchange) === sent)) {
      for (const exchange of before.keys()) exchange.inOwnContext(() => exchange.stream.close(ErrorCode.Cancel));
    }
    before = now;
  }, timeout).unref();
  connection.session.on('close', () => timer.close());
}
