// The object that scripts get as node:net. HTTP/2 connects through it, because programs replace `connect`.

import { defineLazyClasses } from '../../core/library/lazy';
import { markedEndpoint } from './address';
import { BoundSocket } from './bound-socket';
import { connect } from './connect';
import * as defaults from './defaults';
import { isIP, isIPv4, isIPv6 } from './ip';
import { Server } from './server';
import { Socket } from './socket';
import { SocketAddress } from './socket-address';

function createServer(...args: ConstructorParameters<typeof Server>): Server {
  return new Server(...args);
}

export const net = {
  _normalizeArgs: markedEndpoint,
  SocketAddress,
  BoundSocket,
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4,
  isIPv6,
  Server,
  Socket,
  Stream: Socket,
  getDefaultAutoSelectFamily: defaults.getDefaultAutoSelectFamily,
  setDefaultAutoSelectFamily: defaults.setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: defaults.getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout: defaults.setDefaultAutoSelectFamilyAttemptTimeout,
};
defineLazyClasses(net, () => require(import('./block-list')), ['BlockList']);
