// Finds a client that has stopped taking its responses, or that does not hang up after the last.

import { checkInteger } from '../../../core/errors/validate';
import { bytesWritten, queued } from '../../../native/stream';
import { nativeStreamOf, type Transport } from '../wire';

export function sendTimeoutOf({ sendTimeout = 300_000 }: { sendTimeout?: number | undefined }): number {
  checkInteger(sendTimeout, 'sendTimeout', 0);
  return sendTimeout;
}

/** A count that changes as bytes leave. */
function progressOf(socket: Transport): number {
  const stream = nativeStreamOf(socket);
  return stream === 0 ? socket.writableLength : bytesWritten(stream) - queued(stream);
}

export class SendWatch {
  private progress = -1;
  private since = 0;

  /** How long the socket has been seen to send nothing. */
  stalledFor(socket: Transport, time: number): number {
    const progress = progressOf(socket);
    if (progress !== this.progress) this.since = time;
    this.progress = progress;
    return time - this.since;
  }
}
