import { Socket } from '../../../io/net/socket';
import type { Transport } from '../wire';
import type { HttpServer } from './server';

// What `req.socket` is for a script that first asks after the connection has ended.
export function closedSocket(server: HttpServer, peerEnded: boolean, hasFailed: boolean): Transport {
  const socket = new Socket();
  // Its events are long past, so it is given their state and emits none.
  Object.assign(socket._readableState, {
    ended: peerEnded,
    endEmitted: peerEnded,
    destroyed: true,
    closed: true,
    closeEmitted: true,
  });
  if (!hasFailed) Object.assign(socket._writableState, { ending: true, ended: true, finished: true });
  return Object.assign(socket, { server, _server: server }) as unknown as Transport;
}
