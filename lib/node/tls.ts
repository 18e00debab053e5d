import { defineLazy, lazy } from '../internal/lazy';
import { settings } from '../internal/tls/settings';

const connecting = lazy<typeof import('../internal/tls/connect')>(() => require('../internal/tls/connect'));
const context = lazy<typeof import('../internal/tls/context')>(() => require('../internal/tls/context'));
const input = lazy<typeof import('../internal/tls/input')>(() => require('../internal/tls/input'));
const server = lazy<typeof import('../internal/tls/server')>(() => require('../internal/tls/server'));
const socket = lazy<typeof import('../internal/tls/socket')>(() => require('../internal/tls/socket'));
const trust = lazy<typeof import('../internal/tls/trust')>(() => require('../internal/tls/trust'));

// Frameworks load this module whether or not they use it.
const members = {
  getCiphers: () => context().getCiphers,
  getCACertificates: () => trust().getCACertificates,
  setDefaultCACertificates: () => trust().setDefaultCACertificates,
  convertALPNProtocols: () => input().convertALPNProtocols,
  SecureContext: () => context().SecureContext,
  TLSSocket: () => socket().TLSSocket,
  Server: () => server().Server,
};
for (const [name, make] of Object.entries(members)) defineLazy(settings, name, make);

Object.defineProperty(settings, 'rootCertificates', {
  enumerable: true,
  get: () => trust().getCACertificates('bundled'),
});

function createServer(...args: unknown[]) {
  return Reflect.construct(server().Server, args);
}

function connect(...args: unknown[]) {
  return connecting().connect(...args);
}

export default Object.assign(settings, {
  /** The OpenSSL that gyre uses is built without any. */
  getCertificateCompressionAlgorithms: (): string[] => [],
  createServer,
  connect,
});
