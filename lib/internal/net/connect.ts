import { readEndpoint } from './address';
import { Socket, type SocketOptions } from './socket';

export function connect(...args: unknown[]): Socket {
  const [options, callback] = readEndpoint<SocketOptions & { timeout?: number }>(args);
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  // An aborted signal has destroyed it, and connect() would bring it back.
  if (socket.destroyed) return socket;
  return callback ? socket.connect(options, callback) : socket.connect(options);
}
