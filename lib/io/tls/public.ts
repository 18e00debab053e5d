// The object that scripts get as node:tls. HTTPS and HTTP/2 connect through it, because programs replace `connect`.

import { defineLazyClasses, defineLazyFunctions, lazy } from '../../core/library/lazy';
import { settings } from './settings';

const connecting = lazy(() => require(import('./connect')));
const context = lazy(() => require(import('./context')));
const input = lazy(() => require(import('./input')));
const server = lazy(() => require(import('./server')));
const socket = lazy(() => require(import('./socket')));
const trust = lazy(() => require(import('./trust')));

// Frameworks load this module whether or not they use it.
defineLazyFunctions(settings, context, ['getCiphers']);
defineLazyFunctions(settings, trust, ['getCACertificates', 'setDefaultCACertificates']);
defineLazyFunctions(settings, input, ['convertALPNProtocols']);
defineLazyClasses(settings, context, ['SecureContext']);
defineLazyClasses(settings, socket, ['TLSSocket']);
defineLazyClasses(settings, server, ['Server']);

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

export const tls = Object.assign(settings, {
  /** The OpenSSL that gyre uses is built without any. */
  getCertificateCompressionAlgorithms: (): string[] => [],
  createServer,
  connect,
});
