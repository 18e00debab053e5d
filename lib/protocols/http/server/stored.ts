// Whether an application has stored something on a socket, such as a login. Another loop would not have it, so
// such a connection is not moved.

import { lazy } from '../../../core/library/lazy';
import { Socket } from '../../../io/net/socket';
import type { TLSSocket } from '../../../io/tls/socket';
import { kConnection } from '../connection';

/** Bookkeeping that is made afresh for each request or connection: by Fastify, and by the shutdown helpers. */
const DISPOSABLE = ['_meta', '_isIdle', '_connectionId'];

const usual = new Set<PropertyKey>([
  ...Reflect.ownKeys(new Socket()),
  ...['timeout', 'setEncoding', '_httpMessage', '_maxListeners', kConnection],
  ...DISPOSABLE,
]);

const tls = lazy(() => require(import('../../../io/tls/socket')));
const usualWithTls = lazy(() => new Set([...usual, ...tls().TLS_KEYS]));

function isStored(socket: object, key: PropertyKey): boolean {
  const { value, get } = Reflect.getOwnPropertyDescriptor(socket, key) ?? {};
  // Tracers wrap the socket's methods.
  if (typeof value === 'function') return !(key in Socket.prototype);
  return get !== undefined || (value !== undefined && value !== null);
}

export const STORED = -1;

/**
 * Returns STORED, or a number to pass as `known` the next time, which spares a second look at the same keys.
 * The first time, pass 0.
 */
export function lookForStored(socket: object, known: number, expected = usual): number {
  const keys = Reflect.ownKeys(socket);
  if (keys.length === known) return known;
  const added = keys.filter((key) => !expected.has(key));
  if (added.some((key) => isStored(socket, key))) return STORED;
  // A key that is null now may get its value later.
  return added.length === 0 ? keys.length : 0;
}

/** The same for a TLSSocket, and for the plain socket under it if the application has seen that. */
export function lookForStoredWithTls(given: object, known: number): number {
  const socket = given as TLSSocket;
  if (socket.authorized !== socket[tls().kLink].wasAuthorized) return STORED;
  if (socket._parent && lookForStored(socket._parent, 0) === STORED) return STORED;
  return lookForStored(socket, known, usualWithTls());
}
