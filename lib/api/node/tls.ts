import { defineLazy, lazy } from '../../core/library/lazy';
import { settings } from '../../io/tls/settings';

const connecting = lazy<typeof import('../../io/tls/connect')>(() => require('../../io/tls/connect'));
const context = lazy<typeof import('../../io/tls/context')>(() => require('../../io/tls/context'));
const input = lazy<typeof import('../../io/tls/input')>(() => require('../../io/tls/input'));
const server = lazy<typeof import('../../io/tls/server')>(() => require('../../io/tls/server'));
const socket = lazy<typeof import('../../io/tls/socket')>(() => require('../../io/tls/socket'));
const trust = lazy<typeof import('../../io/tls/trust')>(() => require('../../io/tls/trust'));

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
