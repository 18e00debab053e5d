// Sockets and servers that travel with a message.

import { lazy } from '../../core/library/lazy';
import { nextTick } from '../../core/loop/ticks';
import { close as closeDescriptor } from '../../native/socket';
import { open } from '../../native/stream';
import { ERR_INVALID_HANDLE_TYPE } from '../net/errors';
import { Server } from '../net/server';
import { Socket } from '../net/socket';
import { StreamHandle } from '../net/stream-handle';
import { kRelease, kStopReading } from '../net/symbols';

const dgram = lazy(() => require(import('../dgram/socket')));

/** The fields of the message that carries a descriptor, which say what it is. */
export interface HandleLabel {
  type: 'net.Socket' | 'net.Server' | 'dgram.Socket' | 'net.Native';
  dgramType?: 'udp4' | 'udp6';
}

export interface OutgoingHandle {
  label: HandleLabel;
  /** Undefined once it is closed. */
  descriptor(): number | undefined;
  /** Closes this process's copy. If a server accepted it, returns what to call when it really ends. */
  giveUp?(): (() => void) | undefined;
}

interface Native {
  fd?: number;
}

function descriptorOf(handle: Native | null | undefined): number | undefined {
  return handle?.fd !== undefined && handle.fd >= 0 ? handle.fd : undefined;
}

export function prepareHandle(given: object, keepOpen: boolean): OutgoingHandle {
  const descriptor = () => descriptorOf((given as { _handle?: Native })._handle);
  if (given instanceof Server) return { label: { type: 'net.Server' }, descriptor };
  if (given instanceof Socket) {
    const label: HandleLabel = { type: 'net.Socket' };
    if (keepOpen) return { label, descriptor };
    given.pause();
    given[kStopReading]();
    const giveUp = () => {
      const server = given._server;
      given._server = null;
      given.destroy();
      return server ? () => server[kRelease]() : undefined;
    };
    return { label, descriptor, giveUp };
  }
  if (typeof (given as Native).fd === 'number')
    return { label: { type: 'net.Native' }, descriptor: () => descriptorOf(given) };
  if (given instanceof dgram().Socket) {
    return { label: { type: 'dgram.Socket', dgramType: given.type as HandleLabel['dgramType'] }, descriptor };
  }
  throw ERR_INVALID_HANDLE_TYPE();
}

/** A descriptor that came with nothing around it. `server.listen()` takes one. */
class BareHandle {
  constructor(public fd: number) {}

  close(callback?: () => void): void {
    if (this.fd >= 0) closeDescriptor(this.fd);
    this.fd = -1;
    if (callback) nextTick(callback);
  }
}

/** Takes over `fd`. A server or a datagram socket is delivered before it can get an event. */
export function adoptHandle(label: HandleLabel, fd: number): object {
  switch (label.type) {
    case 'net.Socket':
      return new Socket({ handle: new StreamHandle(open(fd)), readable: true, writable: true });
    case 'net.Server':
      return new Server().listen({ fd, exclusive: true });
    case 'dgram.Socket':
      return new (dgram().Socket)(label.dgramType ?? 'udp4').bind({ fd, exclusive: true });
    default:
      return new BareHandle(fd);
  }
}
