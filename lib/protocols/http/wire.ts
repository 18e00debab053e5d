// The way out for a connection's messages. Bytes go straight to the native queue of a plain socket, the
// same one that socket.write() feeds; any other duplex, or a socket that a script has corked or patched,
// gets them through write().

import type { Socket as AnySocket } from 'node:net';
import { errnoError, errorNumber } from '../../core/errors/system';
import { type AsyncContext, currentContext, enterContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { Socket } from '../../io/net/socket';
import { StreamHandle } from '../../io/net/stream-handle';
import { kOnDrain, kTouch } from '../../io/net/symbols';
import { send, sendFile, sendsFiles } from '../../native/http';
import type { ResourceId } from '../../native/resource';
import { getDefaultHighWaterMark } from '../../streams/node/defaults';
import { ERR_STREAM_DESTROYED } from '../../streams/node/errors';
import type { FileSlice } from '../../streams/node/file-sink';

/** Anything that passes for a socket: a Writable is enough to send to. */
export type Transport = AnySocket & {
  _handle?: unknown;
  _httpMessage?: unknown;
  _hadError?: boolean;
  [kTouch]?: () => void;
  [kOnDrain]?: (() => void) | undefined;
};

type Waiter = { position: number; context: AsyncContext; notify: (error?: Error | null) => void };

const plainWrite: unknown = Socket.prototype.write;

/** The id of the native stream under `socket`, or 0 if it has none that is connected. */
export function nativeStreamOf(socket: Transport): ResourceId {
  const handle = socket._handle;
  return handle instanceof StreamHandle && !socket.connecting ? handle.id : 0;
}

export class Wire {
  /** How much was sent, and how much of that has left. A string counts by its length. */
  private issued = 0;
  private confirmed = 0;
  private waiters: Waiter[] | undefined = undefined;
  private flushScheduled = false;
  /** The native queue holds bytes that the kernel would not take. */
  blocked = false;

  /** Until a socket is made, `bareStream` stands in for it. */
  constructor(
    public madeSocket: Transport | undefined,
    protected bareStream: ResourceId = 0,
  ) {}

  get socket(): Transport {
    return this.madeSocket as Transport;
  }

  get unsent(): number {
    return this.issued - this.confirmed;
  }

  get highWaterMark(): number {
    return this.socket.writableHighWaterMark ?? getDefaultHighWaterMark(false);
  }

  /** With `more`, the bytes wait for the end of the tick, so that small writes leave together. */
  send(before: string, data: string | Uint8Array, after: string, more: boolean): void {
    this.issued += before.length + data.length + after.length;
    const stream = this.directStream();
    if (stream === 0) {
      this.writeToSocket(before, data, after, more);
    } else if (more) {
      send(stream, before, data, after, true);
      if (!this.flushScheduled) nextTick(Wire.flush, this);
      this.flushScheduled = true;
    } else {
      this.afterSend(send(stream, before, data, after, false), this.issued);
    }
  }

  get sendsFiles(): boolean {
    const stream = this.directStream();
    return stream !== 0 && sendsFiles(stream);
  }

  sendFile(before: string, { fd, position, length }: FileSlice, after: string): void {
    this.issued += before.length + length + after.length;
    this.afterSend(sendFile(this.directStream(), before, fd, position, length, after), this.issued);
  }

  /** Calls back, never at once, when all that was sent so far has left or is lost. Nothing comes of a closed socket. */
  whenSent<Target>(notify: (target: Target, error?: Error | null) => void, target: Target): void {
    if (this.confirmed === this.issued) {
      nextTick(notify, target);
      return;
    }
    this.waiters ??= [];
    this.waiters.push({ position: this.issued, context: currentContext(), notify: (error) => notify(target, error) });
  }

  /** Tells those who still wait that their bytes will never be sent. */
  protected abandonWrites(): void {
    if (this.waiters !== undefined) {
      const cause = this.blocked ? errnoError(errorNumber('ECANCELED'), 'write') : ERR_STREAM_DESTROYED('write');
      this.confirm(this.issued, this.socket.errored ?? cause);
    }
    this.blocked = false;
  }

  private directStream(): ResourceId {
    const socket = this.madeSocket;
    if (socket === undefined) return this.bareStream;
    const isPlain =
      socket.write === plainWrite && socket.writable && socket.writableLength + socket.writableCorked === 0;
    if (!isPlain) return 0;
    socket[kTouch]?.();
    return nativeStreamOf(socket);
  }

  private static flush(wire: Wire): void {
    wire.flushScheduled = false;
    const socket = wire.madeSocket;
    const stream = socket === undefined ? wire.bareStream : nativeStreamOf(socket);
    if (stream === 0 || wire.unsent === 0) return;
    // What went through the socket since then is confirmed by the socket.
    const position = wire.issued - (socket?.writableLength ?? 0);
    wire.afterSend(send(stream, '', '', '', false), position);
  }

  private afterSend(status: number, position: number): void {
    if (status === 0) {
      if (this.waiters === undefined) this.confirmed = position;
      else nextTick(() => this.confirm(position));
      return;
    }
    this.blocked = true;
    const { socket } = this;
    if (status < 0) {
      socket.destroy(errnoError(status, 'write'));
      return;
    }
    socket[kOnDrain] = () => {
      socket[kOnDrain] = undefined;
      if (socket.destroyed) return;
      this.blocked = false;
      this.confirm(this.issued - socket.writableLength);
    };
  }

  private writeToSocket(before: string, data: string | Uint8Array, after: string, more: boolean): void {
    const { socket, issued } = this;
    if (socket.destroyed || socket.writable === false || before.length + data.length + after.length === 0) return;
    const written = (error?: Error | null) => this.confirm(issued, error);
    socket.cork?.();
    if (before !== '') socket.write(before, 'latin1', data.length + after.length === 0 ? written : undefined);
    if (data.length > 0) socket.write(data, 'utf8', after === '' ? written : undefined);
    if (after !== '') socket.write(after, 'latin1', written);
    if (more) nextTick(() => socket.uncork?.());
    else socket.uncork?.();
  }

  private confirm(position: number, error?: Error | null): void {
    const settled = Math.max(this.confirmed, position);
    // Lost bytes stay unsent, so that their message never counts as finished.
    if (!error) this.confirmed = settled;
    const { waiters } = this;
    if (waiters === undefined) return;
    const firstUnsent = waiters.findIndex((waiter) => waiter.position > settled);
    if (firstUnsent < 0) this.waiters = undefined;
    const outer = currentContext();
    for (const { context, notify } of firstUnsent < 0 ? waiters : waiters.splice(0, firstUnsent)) {
      enterContext(context);
      notify(error);
    }
    enterContext(outer);
  }
}
