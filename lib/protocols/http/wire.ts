// The way out for a connection's messages. Bytes go straight to the native queue of a plain socket, the
// same one that socket.write() feeds, and the socket counts them as a write in progress until the kernel has
// them. Any other duplex, or a socket that is corked, patched or behind with its writes, gets them through write().

import type { Socket as AnySocket } from 'node:net';
import { errnoError, errorNumber } from '../../core/errors/system';
import { type AsyncContext, currentContext, enterContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { Queue } from '../../core/util/queue';
import { kUseContext, Socket, writesPlainly } from '../../io/net/socket';
import { kOnWritten } from '../../io/net/socket-state';
import { awaitNativeDrain } from '../../io/net/socket-writing';
import { StreamHandle } from '../../io/net/stream-handle';
import { kIsPooled, kTouch } from '../../io/net/symbols';
import { SendMode, send } from '../../native/http';
import type { ResourceId } from '../../native/resource';
import { confirm, type WriteStatus } from '../../native/stream';
import { getDefaultHighWaterMark } from '../../streams/node/defaults';
import { ERR_STREAM_DESTROYED } from '../../streams/node/errors';
import { countOutsideWrite, finishOutsideWrite } from '../../streams/node/outside-write';

/** Anything that passes for a socket: a Writable is enough to send to. */
export type Transport = AnySocket & {
  _handle?: unknown;
  _httpMessage?: unknown;
  _hadError?: boolean;
  _writableState?: { length: number };
  [kIsPooled]?: boolean;
  [kTouch]?: () => void;
  [kUseContext]?: (context: AsyncContext) => void;
};

interface Waiter {
  /** How many sends must be done. */
  sends: number;
  context: AsyncContext;
  notify: (error?: Error | null) => void;
}

/** The id of the native stream under `socket`, or 0 if it has none that is connected. */
export function nativeStreamOf(socket: Transport): ResourceId {
  const handle = socket._handle;
  return handle instanceof StreamHandle && !socket.connecting ? handle.id : 0;
}

export class Wire {
  /** How many sends there have been, and how many of them are done. */
  private sends = 0;
  private sendsDone = 0;
  private waiters: Queue<Waiter> | undefined = undefined;
  /** The size of the direct sends that wait for the end of the tick, and the number of the last. */
  private corkedSize = 0;
  private lastCorked = 0;
  /** A send that is empty, or went through the socket's write(), waits for the end of the tick. */
  private isCorkedOtherwise = false;
  /** A send in this tick began to wait for its end, even if a later send has taken it along. */
  hasCorkedInTick = false;
  private lastSize = 0;
  /** A direct send that counts as done may still be held for the loop's next run of writes. */
  private mayBeHeld = false;
  /** A script waits to hear of the next direct send, so that must not be held. */
  private isWatched = false;
  /** The native queue holds bytes that the kernel would not take. */
  blocked = false;

  /** Without this, those who wait for corked bytes hear of their loss when the socket closes. */
  protected onCorkedLost?(): void;

  /** Until a socket is made, `bareStream` stands in for it. */
  constructor(
    public madeSocket: Transport | undefined,
    protected bareStream: ResourceId = 0,
  ) {}

  get socket(): Transport {
    return this.madeSocket as Transport;
  }

  /** What a writer has to wait for. As in a stream, a string counts by its length. */
  get unsent(): number {
    const socket = this.madeSocket;
    if (socket === undefined) return this.corkedSize;
    return socket.destroyed ? 0 : (socket._writableState?.length ?? socket.writableLength ?? 0);
  }

  get highWaterMark(): number {
    return (this.madeSocket ?? this.socket).writableHighWaterMark ?? getDefaultHighWaterMark(false);
  }

  /** A write over TLS lasts until the ticks of its turn are over. */
  get isSecure(): boolean {
    return this.madeSocket !== undefined && kOnWritten in this.madeSocket;
  }

  get isCorked(): boolean {
    return this.corkedSize > 0 || this.isCorkedOtherwise;
  }

  /**
   * What a message that has not finished counts as unsent, though no writer has to wait for it: bytes that can no
   * longer leave, and its last write over TLS.
   */
  unconfirmed(hasEnded: boolean): number {
    const socket = this.madeSocket;
    if (socket === undefined) return 0;
    if (socket.destroyed) return socket._writableState?.length ?? 0;
    return hasEnded && (this.isSecure || socket.writable === false) ? this.lastSize : 0;
  }

  /** Whether send() would bypass the socket's write(), as SendMode.Borrowed needs. */
  get sendsDirectly(): boolean {
    return this.directStream() !== 0;
  }

  /** With SendMode.More, the bytes wait for the end of the tick, so that small writes leave together. */
  send(before: string, data: string | Uint8Array, after: string, mode: SendMode): void {
    const stream = this.directStream();
    const size = before.length + data.length + after.length;
    this.lastSize = size;
    if (stream === 0) {
      if (size > 0) this.writeToSocket(before, data, after, mode === SendMode.More);
      return;
    }
    this.madeSocket?.[kTouch]?.();
    const status = send(stream, before, data, after, mode);
    if (mode === SendMode.More) {
      if (size > 0) this.noteCorked(size);
      else this.noteEmptyCork();
    } else if (this.madeSocket !== undefined && this.corkedSize + size >= this.highWaterMark) {
      // Counted even if the kernel took it all, so that the socket emits 'drain'.
      this.isWatched = true;
      this.corkedSize += size;
      countOutsideWrite(this.plainSocket, size);
      this.afterDirectSend(stream, status, 0, ++this.sends);
    } else {
      this.afterDirectSend(stream, status, size, ++this.sends);
    }
  }

  /** Makes sure that no bytes are held, and says whether the kernel has all that was sent. */
  confirm(): boolean {
    const stream = this.mayBeHeld && this.corkedSize === 0 ? this.nativeStream() : 0;
    if (stream !== 0) {
      this.mayBeHeld = false;
      const status = confirm(stream);
      if (status !== 0) this.awaitDrain(status, status, ++this.sends);
    }
    return this.sendsDone === this.sends;
  }

  /** Calls back, never at once, when the kernel has all that was sent so far, or that is lost. */
  whenSent<Target>(notify: (target: Target, error?: Error | null) => void, target: Target): void {
    this.isWatched = !this.confirm();
    this.whenWritten(notify, target);
  }

  /** The same, but the bytes may still be held: confirm() before telling a script that they are sent. */
  whenWritten<Target>(notify: (target: Target, error?: Error | null) => void, target: Target): void {
    if (this.sendsDone === this.sends) {
      nextTick(notify, target);
      return;
    }
    this.waiters ??= new Queue();
    this.waiters.push({ sends: this.sends, context: currentContext(), notify: (error) => notify(target, error) });
  }

  /** Tells those who still wait that their bytes will never be sent. */
  protected abandonWrites(): void {
    if (this.waiters?.size) {
      const cause = this.blocked ? errnoError(errorNumber('ECANCELED'), 'write') : ERR_STREAM_DESTROYED('write');
      this.settle(this.sends, this.socket.errored ?? cause);
    }
    this.blocked = false;
  }

  /** The socket that has just been made takes over the count of what is corked, or a 'drain' that is due. */
  protected onSocketMade(isFinishing: boolean): void {
    if (this.corkedSize > 0) countOutsideWrite(this.plainSocket, this.corkedSize);
    else if (isFinishing && this.lastSize >= this.highWaterMark) this.plainSocket._writableState.needDrain = true;
  }

  /** The 'drain' of a long write that was taken at once, just before the socket was made. */
  protected emitOwedDrain(): void {
    const state = this.plainSocket._writableState;
    if (!state?.needDrain || state.length > 0 || state.ending || !this.sendsDirectly) return;
    state.needDrain = false;
    this.socket.emit('drain');
  }

  /** Only a net.Socket is ever sent to directly. */
  private get plainSocket(): Socket {
    return (this.madeSocket ?? this.socket) as unknown as Socket;
  }

  protected nativeStream(): ResourceId {
    return this.madeSocket === undefined ? this.bareStream : nativeStreamOf(this.madeSocket);
  }

  private directStream(): ResourceId {
    if (this.madeSocket === undefined && writesPlainly(Socket.prototype)) return this.bareStream;
    const socket = this.plainSocket;
    if (!writesPlainly(socket) || !socket.writable) return 0;
    const state = socket._writableState;
    return state.length === this.corkedSize && state.corked + state.bufferedRequestCount === 0
      ? this.nativeStream()
      : 0;
  }

  private noteCorked(size: number): void {
    if (this.corkedSize === 0) nextTick(Wire.endTick, this);
    this.hasCorkedInTick = true;
    this.corkedSize += size;
    this.lastCorked = ++this.sends;
    if (this.madeSocket !== undefined) countOutsideWrite(this.plainSocket, size);
  }

  private noteEmptyCork(): void {
    if (!this.isCorked) nextTick(Wire.endTick, this);
    this.isCorkedOtherwise = true;
  }

  private static endTick(wire: Wire): void {
    wire.hasCorkedInTick = wire.isCorkedOtherwise = false;
    Wire.uncork(wire);
  }

  static uncork(wire: Wire): void {
    if (wire.corkedSize === 0) return;
    const stream = wire.nativeStream();
    if (stream !== 0) {
      wire.afterDirectSend(stream, send(stream, '', '', '', SendMode.Whole), 0, wire.lastCorked);
      return;
    }
    // The socket has been destroyed, and the bytes with it.
    wire.corkedSize = 0;
    if (wire.madeSocket === undefined) return;
    finishOutsideWrite(wire.plainSocket);
    wire.onCorkedLost?.();
  }

  /** The send numbered `number` had `size`, and took along what was corked. */
  private afterDirectSend(stream: ResourceId, given: WriteStatus, size: number, number: number): void {
    const status = given === 0 && this.isWatched ? confirm(stream) : given;
    this.mayBeHeld = status === 0 && !this.isWatched;
    this.isWatched = false;
    if (status !== 0) {
      this.awaitDrain(status, size, number);
      return;
    }
    const isAwaited = Boolean(this.waiters?.size);
    const wasCorked = this.corkedSize > 0;
    if (!isAwaited) this.sendsDone = number;
    this.corkedSize = 0;
    // The socket's 'drain' comes first, since a waiter may end the socket.
    if (wasCorked && this.madeSocket !== undefined) finishOutsideWrite(this.plainSocket);
    if (isAwaited) nextTick(() => this.settle(number));
  }

  private awaitDrain(status: WriteStatus, size: number, number: number): void {
    const socket = this.plainSocket;
    const wasCorked = this.corkedSize > 0;
    this.corkedSize = 0;
    this.blocked = true;
    if (status < 0) {
      const error = errnoError(status, 'write');
      nextTick(() => this.settle(number, error));
      socket.destroy(error);
      if (wasCorked) finishOutsideWrite(socket);
      return;
    }
    awaitNativeDrain(socket, size, (error) => {
      if (!error) this.blocked = false;
      this.settle(number, error);
    });
  }

  private writeToSocket(before: string, data: string | Uint8Array, after: string, more: boolean): void {
    const { socket } = this;
    const number = ++this.sends;
    if (socket.destroyed || socket.writable === false) return;
    const written = (error?: Error | null) => this.settle(number, error);
    if (more && !socket.writableCorked) this.isCorkedOtherwise = true;
    socket.cork?.();
    if (before !== '') socket.write(before, 'latin1', data.length + after.length === 0 ? written : undefined);
    if (data.length > 0) socket.write(data, 'utf8', after === '' ? written : undefined);
    if (after !== '') socket.write(after, 'latin1', written);
    if (!more) {
      socket.uncork?.();
      return;
    }
    nextTick(() => {
      this.isCorkedOtherwise = false;
      socket.uncork?.();
    });
  }

  private settle(number: number, error?: Error | null): void {
    const settled = Math.max(this.sendsDone, number);
    // Lost sends stay undone, so that their message never counts as finished.
    if (!error) this.sendsDone = settled;
    const { waiters } = this;
    if (waiters === undefined) return;
    const outer = currentContext();
    for (let waiter = waiters.peek(); waiter !== undefined && waiter.sends <= settled; waiter = waiters.peek()) {
      waiters.shift();
      enterContext(waiter.context);
      waiter.notify(error);
    }
    enterContext(outer);
  }
}
