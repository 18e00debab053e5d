// The authorities that are trusted when a program names none: the system's and NODE_EXTRA_CA_CERTS.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkArray, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import * as native from '../../native/tls-context';
import { toBytes } from './input';

type Authorities = readonly string[];

const system = lazy<Authorities>(() => {
  const { SSL_CERT_FILE: file, SSL_CERT_DIR: folders } = process.env;
  return Object.freeze(native.systemAuthorities(file || undefined, folders || undefined).map((pem) => pem.trimEnd()));
});

export const extraAuthorities = lazy<Authorities>(() => {
  const path = process.env.NODE_EXTRA_CA_CERTS;
  try {
    return Object.freeze(path ? native.splitCertificateFile(path) : []);
  } catch (error) {
    process.emitWarning(`Ignoring extra certs from \`${path}\`, load failed: ${(error as Error).message}`);
    return Object.freeze([]);
  }
});

let defaults: Authorities | undefined;
let store: native.TrustStore | undefined;

function defaultAuthorities(): Authorities {
  defaults ??= Object.freeze([...system(), ...extraAuthorities()]);
  return defaults;
}

/** The same object until the defaults are replaced. */
export function defaultTrustStore(): native.TrustStore {
  // Decoding is the slow part, and the extra file is often a copy of the system's.
  store ??= native.createTrustStore([...new Set(defaultAuthorities().map((pem) => pem.trimEnd()))], false);
  return store;
}

/** Readies a context for verifying peers. */
export function applyDefaultTrust(context: native.Context): void {
  if (native.lacksDefaultTrust(context)) native.setDefaultTrust(context, defaultTrustStore());
}

/** gyre bundles no authorities, so the system's stand in for those. */
export function getCACertificates(type: string = 'default'): Authorities {
  checkString(type, 'type');
  if (type === 'default') return defaultAuthorities();
  if (type === 'system' || type === 'bundled') return system();
  if (type === 'extra') return extraAuthorities();
  throw ERR_INVALID_ARG_VALUE('type', type);
}

/** Counts replacements, so that what was made under earlier defaults is not reused. */
export const trust = { generation: 0 };

export function setDefaultCACertificates(certs: unknown): void {
  checkArray(certs, 'certs');
  const texts = Array.from(certs, (cert, index) => {
    if (typeof cert === 'string' || ArrayBuffer.isView(cert)) return toBytes(cert, 'cert');
    throw ERR_INVALID_ARG_TYPE(`certs[${index}]`, ['string', 'ArrayBufferView'], cert);
  });
  const authorities = [...new Set(texts.flatMap((text) => native.splitCertificates(text)))];
  if (authorities.length === 0 && certs.length > 0) {
    const error = new Error('No valid certificates found in the provided array');
    throw Object.assign(error, { code: 'ERR_CRYPTO_OPERATION_FAILED' });
  }
  store = native.createTrustStore(authorities, true);
  defaults = Object.freeze(authorities);
  trust.generation++;
}
