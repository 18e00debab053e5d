import { markedEndpoint } from './address';
import { Socket } from './socket';
import type { SocketOptions } from './socket-options';

export function connect(...args: unknown[]): Socket {
  const endpoint = markedEndpoint<SocketOptions & { timeout?: number }>(args);
  const [options] = endpoint;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  // An aborted signal has destroyed it, and connect() would bring it back.
  if (socket.destroyed) return socket;
  // Instrumentation that wraps Socket.prototype.connect expects the pair.
  return socket.connect(endpoint);
}
