// process.stdout._handle.setBlocking(), for set-blocking, and so yargs and npmlog.

import { blockingWriter, deliverWaiting, type Output } from '../host/process/stdio-streams';

/** Returns 0, for success. */
export function setBlocking(stream: Output, blocks: boolean): number {
  // A terminal is always written to at once.
  if (Reflect.get(stream, 'isTTY')) return 0;
  if (blocks) {
    deliverWaiting(stream.fd, stream);
    Object.assign(stream, { _write: blockingWriter(stream.fd), _writev: null });
  } else {
    Reflect.deleteProperty(stream, '_write');
    Reflect.deleteProperty(stream, '_writev');
  }
  return 0;
}
