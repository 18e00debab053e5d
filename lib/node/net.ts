import { readEndpoint } from '../internal/net/address';
import { BoundSocket } from '../internal/net/bound-socket';
import { connect } from '../internal/net/connect';
import * as defaults from '../internal/net/defaults';
import { isIP, isIPv4, isIPv6 } from '../internal/net/ip';
import { Server } from '../internal/net/server';
import { Socket } from '../internal/net/socket';

function createServer(...args: ConstructorParameters<typeof Server>): Server {
  return new Server(...args);
}

export default {
  _normalizeArgs: readEndpoint,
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
