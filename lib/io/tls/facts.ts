// Asks a TLSSocket's connection what it has agreed on.

import { FastBuffer } from '../../core/buffer/buffer';
import { lazy } from '../../core/library/lazy';
import type { ResourceId } from '../../native/resource';
import type { PeerCertificate } from './identity';
import type { TLSSocket } from './socket';

export const x509 = lazy(() => require(import('../crypto/x509')));

export const kStarted = Symbol('started');

/** The id of the socket's stream, or 0 unless TLS is on it. */
export function tlsStream(socket: TLSSocket): ResourceId {
  return socket[kStarted] ? (socket._handle?.id ?? 0) : 0;
}

/** Null once the socket has closed, and `early` while it is connecting. */
export function ask<T>(socket: TLSSocket, question: (id: ResourceId) => T, early?: T): T | null | undefined {
  const id = tlsStream(socket);
  if (id !== 0) return question(id);
  return socket.destroyed ? null : early;
}

function describe(der: ArrayBuffer): PeerCertificate {
  return new (x509().X509Certificate)(new FastBuffer(der)).toLegacyObject() as PeerCertificate;
}

export function describeChain(chain: ArrayBuffer[]): PeerCertificate {
  const [beforeLast, last] = chain.slice(-2);
  const isRooted = last !== undefined && new FastBuffer(last).equals(new FastBuffer(beforeLast));
  const links = (isRooted ? chain.slice(0, -1) : chain).map(describe);
  links.forEach((link, index) => {
    const issuer = links[index + 1] ?? (isRooted ? link : undefined);
    if (issuer) link.issuerCertificate = issuer;
  });
  return links[0] ?? {};
}
