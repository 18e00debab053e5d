// The hidden fields of a Socket that its writes share with the rest of it.

import type { Attachments } from './descriptors';
import type { BufferReader } from './onread';
import type { Socket } from './socket';

export const kExtras = Symbol('extras');
export const kWriteDone = Symbol('writeDone');
export const kIdleTimer = Symbol('idleTimer');
export const kOnWritten = Symbol('onWritten');

/** What only some sockets need. */
export class Extras {
  reader: BufferReader | undefined;
  attachments: Attachments | undefined;
  wantsDescriptors = false;
  /** Bytes of the write that waits for the connection. */
  deferred = 0;
  /** The counts of a handle that has closed. */
  bytesRead = 0;
  bytesWritten = 0;
}

export function extrasOf(socket: Socket): Extras {
  socket[kExtras] ??= new Extras();
  return socket[kExtras];
}
