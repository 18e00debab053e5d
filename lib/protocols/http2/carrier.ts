// The socket under a session. A native stream is attached to the link; any other duplex is read and
// written from here.

import { Buffer, FastBuffer } from '../../core/buffer/buffer';
import { setImmediate } from '../../core/loop/immediates';
import { nextTick } from '../../core/loop/ticks';
import { endAndLinger } from '../../io/net/linger';
import * as native from '../../native/http2';
import { nativeStreamOf, type Transport } from '../http/wire';
import type { Http2Connection } from './connection';
import { kConnection } from './symbols';

export type Socket = Transport & {
  [kConnection]?: Http2Connection | undefined;
  encrypted?: boolean;
  secureConnecting?: boolean;
  alpnProtocol?: string | false | null;
  servername?: string | false | null;
  disableRenegotiation?(): void;
};

function onError(this: Socket, error: Error & { code?: string }): void {
  const connection = this[kConnection];
  // A peer that has said goodbye may hang up as it likes.
  if (error.code === 'ECONNRESET' && connection?.peerGoaway) connection.onDisconnected();
  else connection?.destroy(error);
}

function onGone(this: Socket): void {
  this[kConnection]?.onDisconnected();
}

function onEnd(socket: Socket): void {
  const connection = socket[kConnection];
  // Requests must fail after the socket's 'close', by which gRPC tells a lost connection from a cancellation.
  if (connection?.isServer === false && connection.exchanges.size > 0) socket.destroy();
  else connection?.onDisconnected();
}

function onData(this: Socket, chunk: Uint8Array | string): void {
  const link = this[kConnection]?.link;
  if (link)
    native.feed(link, typeof chunk === 'string' ? Buffer.from(chunk, this.readableEncoding ?? undefined) : chunk);
}

export function bind(socket: Socket, connection: Http2Connection): void {
  socket[kConnection] = connection;
  socket.on('error', onError).on('close', onGone);
  socket.setNoDelay?.();
}

/** Once the socket is connected. Returns whether it is attached. */
export function startCarrying(socket: Socket, link: number): boolean {
  socket.disableRenegotiation?.();
  // Whatever the socket has read already comes first.
  const stream = socket.readableLength === 0 ? nativeStreamOf(socket) : 0;
  if (stream !== 0) native.attach(link, stream);
  else socket.on('data', onData).resume();
  socket.on('end', () => nextTick(onEnd, socket));
  return stream !== 0;
}

export function carry(socket: Socket, bytes: ArrayBuffer): void {
  if (socket.writable === false) return;
  socket.write(new FastBuffer(bytes), () => {
    const link = socket[kConnection]?.link;
    if (link) native.unblock(link);
  });
}

/** Sends the last frames, if it was ever connected, and closes the socket. */
export function release(socket: Socket, last: Buffer | undefined, gracefully: boolean, done: () => void): void {
  socket[kConnection] = undefined;
  if (socket.destroyed) {
    nextTick(done);
    return;
  }
  socket.once('close', done);
  if (!last) {
    socket.destroy();
    return;
  }
  const destroy = () => socket.destroy();
  if (socket.writable && last.byteLength > 0) socket.write(last);
  if (!gracefully || socket.readableEnded) {
    socket.end();
    setImmediate(destroy);
    return;
  }
  endAndLinger(socket);
}
