// See _http_agent.ts.

import { Server } from '../../io/tls/server';
import { TLSSocket } from '../../io/tls/socket';
import tls from './tls';

process.emitWarning('The _tls_wrap module is deprecated. Use `node:tls` instead.', 'DeprecationWarning', 'DEP0192');

const { createServer, connect } = tls;

export default { TLSSocket, Server, createServer, connect };
