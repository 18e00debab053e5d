import { readEndpoint } from '../internal/net/address';
import { BlockList } from '../internal/net/block-list';
import { BoundSocket } from '../internal/net/bound-socket';
import { connect } from '../internal/net/connect';
import * as defaults from '../internal/net/defaults';
import { isIP, isIPv4, isIPv6 } from '../internal/net/ip';
import { Server } from '../internal/net/server';
import { Socket } from '../internal/net/socket';
import { SocketAddress } from '../internal/net/socket-address';

function createServer(...args: ConstructorParameters<typeof Server>): Server {
  return new Server(...args);
}

export default {
  _normalizeArgs: readEndpoint,
  BlockList,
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
