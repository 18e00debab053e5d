// Frameworks require this at start-up and rarely use it, so sessions and servers load on first use.

import { lazy } from '../../core/library/lazy';
import { Http2ServerRequest } from '../../protocols/http2/compat/request';
import { Http2ServerResponse } from '../../protocols/http2/compat/response';
import { constants } from '../../protocols/http2/constants';
import { getDefaultSettings, getPackedSettings, getUnpackedSettings } from '../../protocols/http2/settings';
import { sensitiveHeaders } from '../../protocols/http2/symbols';

type Client = typeof import('../../protocols/http2/connect');
type Plain = typeof import('../../protocols/http2/server');
type Secure = typeof import('../../protocols/http2/secure-server');
type Sessions = typeof import('../../protocols/http2/server-session');

const client = lazy(() => require(import('../../protocols/http2/connect')));
const plain = lazy(() => require(import('../../protocols/http2/server')));
const secure = lazy(() => require(import('../../protocols/http2/secure-server')));
const sessions = lazy(() => require(import('../../protocols/http2/server-session')));

function connect(...args: Parameters<Client['connect']>) {
  return client().connect(...args);
}

Object.defineProperty(connect, Symbol.for('nodejs.util.promisify.custom'), {
  configurable: true,
  value: function connect(...args: Parameters<Client['connect']>) {
    return client().connectAndWait(...args);
  },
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
