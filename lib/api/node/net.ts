import { readEndpoint } from '../../io/net/address';
import { BlockList } from '../../io/net/block-list';
import { BoundSocket } from '../../io/net/bound-socket';
import { connect } from '../../io/net/connect';
import * as defaults from '../../io/net/defaults';
import { isIP, isIPv4, isIPv6 } from '../../io/net/ip';
import { Server } from '../../io/net/server';
import { Socket } from '../../io/net/socket';
import { SocketAddress } from '../../io/net/socket-address';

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
