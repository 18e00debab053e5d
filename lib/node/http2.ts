// Frameworks require this at start-up and rarely use it, so sessions and servers load on first use.

import { Http2ServerRequest } from '../internal/http2/compat/request';
import { Http2ServerResponse } from '../internal/http2/compat/response';
import { constants } from '../internal/http2/constants';
import { getDefaultSettings, getPackedSettings, getUnpackedSettings } from '../internal/http2/settings';
import { sensitiveHeaders } from '../internal/http2/symbols';
import { lazy } from '../internal/lazy';

type Client = typeof import('../internal/http2/connect');
type Plain = typeof import('../internal/http2/server');
type Secure = typeof import('../internal/http2/secure-server');
type Sessions = typeof import('../internal/http2/server-session');

const client = lazy<Client>(() => require('../internal/http2/connect'));
const plain = lazy<Plain>(() => require('../internal/http2/server'));
const secure = lazy<Secure>(() => require('../internal/http2/secure-server'));
const sessions = lazy<Sessions>(() => require('../internal/http2/server-session'));

function connect(...args: Parameters<Client['connect']>) {
  return client().connect(...args);
}

Object.defineProperty(connect, Symbol.for('nodejs.util.promisify.custom'), {
  configurable: true,
  value: (...[authority, options]: Parameters<Client['connect']>) =>
    new Promise((resolve, reject) => {
      const session = connect(authority, options, () => resolve(session.removeListener('error', reject)));
      session.once('error', reject);
    }),
});

function createServer(...args: Parameters<Plain['createServer']>) {
  return plain().createServer(...args);
}

function createSecureServer(...args: Parameters<Secure['createSecureServer']>) {
  return secure().createSecureServer(...args);
}

export default {
  connect,
  constants,
  createServer,
  createSecureServer,
  getDefaultSettings,
  getPackedSettings,
  getUnpackedSettings,
  performServerHandshake: (...args: Parameters<Sessions['performServerHandshake']>) =>
    sessions().performServerHandshake(...args),
  sensitiveHeaders,
  Http2ServerRequest,
  Http2ServerResponse,
};
