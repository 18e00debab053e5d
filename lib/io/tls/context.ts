// tls.createSecureContext(): checks the options and fills a native context.

import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { checkBytes, checkInt32, checkInteger, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import * as native from '../../native/tls-context';
import {
  ERR_TLS_INVALID_CONTEXT,
  ERR_TLS_INVALID_PROTOCOL_METHOD,
  ERR_TLS_INVALID_PROTOCOL_VERSION,
  ERR_TLS_PROTOCOL_VERSION_CONFLICT,
} from './errors';
import { bufferIfAny, listOf, type Material, toBytes } from './input';
import { settings } from './settings';
import { extraAuthorities } from './trust';

type Many<T> = T | readonly T[];

export interface ContextOptions {
  allowPartialTrustChain?: boolean;
  ca?: Many<Material>;
  cert?: Many<Material>;
  certificateCompression?: string[];
  ciphers?: string;
  clientCertEngine?: string;
  crl?: Many<Material>;
  dhparam?: Material;
  ecdhCurve?: string;
  honorCipherOrder?: boolean;
  key?: Many<Material | { pem: Material; passphrase?: string }>;
  maxVersion?: string;
  minVersion?: string;
  passphrase?: string;
  pfx?: Many<Material | { buf: Material; passphrase?: string }>;
  privateKeyEngine?: string;
  privateKeyIdentifier?: string;
  secureOptions?: number;
  secureProtocol?: string;
  sessionIdContext?: string;
  sessionTimeout?: number;
  sigalgs?: string;
  ticketKeys?: ArrayBufferView;
}

export const CONTEXT_OPTIONS = Object.keys({
  allowPartialTrustChain: 0,
  ca: 0,
  cert: 0,
  certificateCompression: 0,
  ciphers: 0,
  clientCertEngine: 0,
  crl: 0,
  dhparam: 0,
  ecdhCurve: 0,
  honorCipherOrder: 0,
  key: 0,
  maxVersion: 0,
  minVersion: 0,
  passphrase: 0,
  pfx: 0,
  privateKeyEngine: 0,
  privateKeyIdentifier: 0,
  secureOptions: 0,
  secureProtocol: 0,
  sessionIdContext: 0,
  sessionTimeout: 0,
  sigalgs: 0,
  ticketKeys: 0,
} satisfies Record<keyof ContextOptions, 0>) as (keyof ContextOptions)[];

const TLS_1_2 = 0x303;
const TLS_1_3 = 0x304;
const VERSIONS = new Map([
  ['TLSv1', 0x301],
  ['TLSv1.1', 0x302],
  ['TLSv1.2', TLS_1_2],
  ['TLSv1.3', TLS_1_3],
]);
const SERVER_PREFERENCE = 1n << 22n;
const TICKET_KEYS_SIZE = 48;

const kNative = Symbol('native');

/** `secureContext.context`. Packages add to the default authorities through it. */
class ContextHandle {
  readonly [kNative]: native.Context;

  constructor(context: native.Context) {
    this[kNative] = context;
  }

  addCACert(text: unknown): void {
    native.addAuthorities(this[kNative], toBytes(text, 'options.ca'));
  }

  addCRL(text: unknown): void {
    native.addRevocations(this[kNative], toBytes(text, 'options.crl'));
  }

  setCert(text: unknown): void {
    native.addChain(this[kNative], toBytes(text, 'options.cert'));
  }

  setKey(text: unknown, passphrase?: string): void {
    const bytes = toBytes(text, 'options.key');
    native.addKey(this[kNative], bytes, optionalString(passphrase, 'passphrase') ?? '');
  }

  getCertificate(): Buffer | null {
    return bufferIfAny(native.certificate(this[kNative])) ?? null;
  }

  getIssuer(): Buffer | null {
    return bufferIfAny(native.issuer(this[kNative])) ?? null;
  }
}

/** Takes a SecureContext or its `context`. */
export function nativeContext(value: unknown, name = 'context'): native.Context {
  const handle = (value as Partial<SecureContext> | undefined)?.context ?? value;
  if (handle instanceof ContextHandle) return handle[kNative];
  throw ERR_TLS_INVALID_CONTEXT(name);
}

function optionalString(value: unknown, name: string): string | undefined {
  if (value === undefined || value === null) return undefined;
  checkString(value, `options.${name}`);
  return value;
}

function versionNumber(name: string, bound: string): number {
  const version = VERSIONS.get(name);
  if (version === undefined) throw ERR_TLS_INVALID_PROTOCOL_VERSION(name, bound);
  return version;
}

function versionRange({ minVersion, maxVersion, secureProtocol }: ContextOptions): [min: number, max: number] {
  const given = minVersion ?? maxVersion;
  if (secureProtocol && given != null) throw ERR_TLS_PROTOCOL_VERSION_CONFLICT(given, secureProtocol);
  const min = versionNumber(minVersion ?? settings.DEFAULT_MIN_VERSION, 'minimum');
  const max = versionNumber(maxVersion ?? settings.DEFAULT_MAX_VERSION, 'maximum');
  if (!secureProtocol) return [min, max];

  const family = /^(SSLv23|SSLv[23]|TLS|TLSv1|TLSv1_[12])_(?:server_|client_)?method$/.exec(secureProtocol)?.[1];
  if (family === undefined) throw ERR_TLS_INVALID_PROTOCOL_METHOD(`Unknown method: ${secureProtocol}`);
  if (family === 'TLS') return [0, TLS_1_3];
  if (family === 'SSLv23') return [min, TLS_1_2];
  const only = VERSIONS.get(family.replace('_', '.'));
  if (only === undefined) throw ERR_TLS_INVALID_PROTOCOL_METHOD(`${family} methods disabled`);
  return [only, only];
}

/** One option holds what OpenSSL takes as two lists. */
function splitCiphers(option: unknown): { ciphers: string; suites: string } {
  const list = optionalString(option, 'ciphers') || settings.DEFAULT_CIPHERS;
  const names = list.split(':').filter(Boolean);
  if (names.length === 0) throw ERR_INVALID_ARG_VALUE('options.ciphers', list);
  const { ciphers = [], suites = [] } = Object.groupBy(names, (name) => (/^!?TLS_/.test(name) ? 'suites' : 'ciphers'));
  return { ciphers: ciphers.join(':'), suites: suites.join(':') };
}

function refuseUnsupported(options: ContextOptions): void {
  const engines = (['clientCertEngine', 'privateKeyEngine', 'privateKeyIdentifier'] as const).filter(
    (name) => optionalString(options[name], name) !== undefined,
  );
  if (engines.length > 0) throw ERR_NOT_IMPLEMENTED(`The ${engines[0]} option`);
  if (options.certificateCompression?.length) throw ERR_NOT_IMPLEMENTED('Certificate compression');
}

function createNative(options: ContextOptions): native.Context {
  const { secureOptions, sessionTimeout } = options;
  const [min, max] = versionRange(options);
  const { ciphers, suites } = splitCiphers(options.ciphers);
  const groups = optionalString(options.ecdhCurve, 'ecdhCurve') ?? settings.DEFAULT_ECDH_CURVE;
  const signatureAlgorithms = optionalString(options.sigalgs, 'sigalgs');
  if (signatureAlgorithms === '') throw ERR_INVALID_ARG_VALUE('options.sigalgs', '');
  if (secureOptions) checkInteger(secureOptions, 'secureOptions');
  if (sessionTimeout != null) checkInt32(sessionTimeout, 'options.sessionTimeout', 0);
  refuseUnsupported(options);
  // Flags joined with `|` come out negative if they include bit 31.
  const flags = BigInt(secureOptions && secureOptions < 0 ? secureOptions >>> 0 : secureOptions || 0);
  return native.create({
    minVersion: ciphers === '' && max === TLS_1_3 ? TLS_1_3 : min,
    maxVersion: max,
    flags: Number(options.honorCipherOrder ? flags | SERVER_PREFERENCE : flags),
    ciphers,
    suites,
    groups: groups === 'auto' ? undefined : groups,
    signatureAlgorithms,
    sessionIdContext: optionalString(options.sessionIdContext, 'sessionIdContext'),
    sessionTimeout,
    defaultTrust: !options.ca,
    partialChains: Boolean(options.allowPartialTrustChain),
  });
}

function addKeys(handle: ContextHandle, { key, pfx, passphrase }: ContextOptions): void {
  for (const entry of listOf(key)) {
    const own = Array.isArray(key) ? (entry as { pem?: Material; passphrase?: string } | null) : undefined;
    handle.setKey(own?.pem ?? entry, own?.passphrase === undefined ? passphrase : own.passphrase);
  }
  for (const entry of listOf(pfx)) {
    const own = entry as { buf?: Material; passphrase?: string } | null;
    const archive = own?.buf ?? entry;
    if (typeof archive !== 'string' && !ArrayBuffer.isView(archive)) throw new Error('Unable to load PFX certificate');
    const phrase = optionalString(own?.passphrase || passphrase, 'passphrase');
    native.addPkcs12(handle[kNative], toBytes(archive, 'options.pfx'), phrase ?? '');
  }
}

function fill(options: ContextOptions): ContextHandle {
  const { dhparam, ticketKeys } = options;
  const context = createNative(options);
  const handle = new ContextHandle(context);
  // Read now, so that a wrong path is reported at start-up.
  if (!options.ca) extraAuthorities();
  for (const text of listOf(options.ca)) handle.addCACert(text);
  for (const text of listOf(options.cert)) handle.setCert(text);
  addKeys(handle, options);
  for (const text of listOf(options.crl)) handle.addCRL(text);
  if (dhparam) {
    const bits = native.setDhParameters(context, dhparam === 'auto' ? undefined : toBytes(dhparam, 'options.dhparam'));
    if (bits > 0 && bits < 2048) process.emitWarning('DH parameter is less than 2048 bits', 'SecurityWarning');
  }
  if (ticketKeys != null) {
    checkBytes(ticketKeys, 'options.ticketKeys');
    if (ticketKeys.byteLength !== TICKET_KEYS_SIZE)
      throw ERR_INVALID_ARG_VALUE('options.ticketKeys', ticketKeys.byteLength, 'must be exactly 48 bytes');
    native.setTicketKeys(context, ticketKeys);
  }
  return handle;
}

class SecureContextMembers {
  declare context: ContextHandle;
}

export type SecureContext = SecureContextMembers;
export const SecureContext = callableClass(function SecureContext(
  this: SecureContextMembers,
  secureProtocol?: string,
): unknown {
  if (!(this instanceof SecureContext)) return Reflect.construct(SecureContext, [secureProtocol]);
  this.context = fill({ secureProtocol });
  return undefined;
}, SecureContextMembers);

export function createSecureContext(options?: ContextOptions | null): SecureContext {
  if (options && typeof options !== 'object') throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
  return Object.assign(Object.create(SecureContext.prototype), { context: fill(options || {}) });
}

const cipherNames = lazy(() => native.cipherNames().map((name) => name.toLowerCase()));

export function getCiphers(): string[] {
  return cipherNames().toSorted();
}
