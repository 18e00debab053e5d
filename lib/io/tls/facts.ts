// The half of a TLSSocket that tells what its connection has agreed on.

import { FastBuffer } from '../../core/buffer/buffer';
import { checkBytes, checkString, checkUint32 } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import type { ResourceId } from '../../native/resource';
import * as native from '../../native/tls';
import { Socket } from '../net/socket';
import { ERR_TLS_INVALID_STATE } from './errors';
import type { PeerCertificate } from './identity';
import { bufferIfAny } from './input';

const x509 = lazy(() => require(import('../crypto/x509')));

export const kStarted = Symbol('started');

/** The id of the socket's stream, or 0 unless TLS is on it. */
export function tlsStream(socket: FactMembers): ResourceId {
  return socket[kStarted] ? (socket._handle?.id ?? 0) : 0;
}

/** Null once the socket has closed, and `early` while it is connecting. */
function ask<T>(socket: FactMembers, question: (id: ResourceId) => T, early?: T): T | null | undefined {
  const id = tlsStream(socket);
  if (id !== 0) return question(id);
  return socket.destroyed ? null : early;
}

function describe(der: ArrayBuffer): PeerCertificate {
  return new (x509().X509Certificate)(new FastBuffer(der)).toLegacyObject() as PeerCertificate;
}

function describeChain(chain: ArrayBuffer[]): PeerCertificate {
  const [beforeLast, last] = chain.slice(-2);
  const isRooted = last !== undefined && new FastBuffer(last).equals(new FastBuffer(beforeLast));
  const links = (isRooted ? chain.slice(0, -1) : chain).map(describe);
  links.forEach((link, index) => {
    const issuer = links[index + 1] ?? (isRooted ? link : undefined);
    if (issuer) link.issuerCertificate = issuer;
  });
  return links[0] ?? {};
}

export class FactMembers extends Socket {
  declare [kStarted]: boolean;
  declare _secureEstablished: boolean;

  getPeerCertificate(detailed?: boolean): PeerCertificate | null | undefined {
    return ask(this, (id) => describeChain(native.peerChain(id, Boolean(detailed))), {});
  }

  getCertificate(): PeerCertificate | null | undefined {
    const own = (id: ResourceId) => describeChain([native.ownCertificate(id)].filter((der) => der.byteLength > 0));
    return ask(this, own, {});
  }

  getPeerX509Certificate(): object | undefined {
    const chain = ask(this, (id) => native.peerChain(id, true).map((der) => new FastBuffer(der)));
    if (!chain?.length) return undefined;
    return x509().certificateChain(chain.filter((der, index) => index === 0 || !der.equals(chain[index - 1])));
  }

  getX509Certificate(): object | undefined {
    const der = ask(this, (id) => bufferIfAny(native.ownCertificate(id)));
    return der ? new (x509().X509Certificate)(der) : undefined;
  }

  getCipher(): object | null | undefined {
    return ask(this, native.cipher);
  }

  getSharedSigalgs(): string[] | null | undefined {
    return ask(this, native.sharedSignatureAlgorithms, []);
  }

  getEphemeralKeyInfo(): { type?: string; size?: number } | null | undefined {
    return ask(this, native.ephemeralKey, {});
  }

  getProtocol(): string | null | undefined {
    return ask(this, native.version, 'unknown');
  }

  getFinished(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.finishedMessage(id, false)));
  }

  getPeerFinished(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.finishedMessage(id, true)));
  }

  getSession(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.session(id)));
  }

  getTLSTicket(): Buffer | null | undefined {
    return ask(this, (id) => bufferIfAny(native.ticket(id)));
  }

  isSessionReused(): boolean | null | undefined {
    return ask(this, native.sessionReused, false);
  }

  exportKeyingMaterial(length: number, label: string, context?: ArrayBufferView): Buffer {
    checkUint32(length, 'length', 1);
    checkString(label, 'label');
    if (context !== undefined) checkBytes(context, 'context');
    const id = tlsStream(this);
    if (id === 0 || !this._secureEstablished) throw ERR_TLS_INVALID_STATE();
    return new FastBuffer(native.exportKeyingMaterial(id, length, label, context));
  }

  /** mysql and mysql2 make their own TLSSocket, and learn its verdict here. */
  get ssl(): { verifyError(): Error | null } | null {
    return this.destroyed ? null : { verifyError: () => ask(this, native.verificationError) ?? null };
  }
}
