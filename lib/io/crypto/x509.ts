import { defineCodec } from '../../core/classes/codecs';
import { type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkBoolean, checkObject, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { isKeyObject } from '../../core/util/types';
import type { Bytes } from '../../native/common';
import * as native from '../../native/crypto-certificate';

import { type Key, keyBits, keyDetails, keyNumber, keyType } from '../../native/crypto-keys';
import { asBuffer, bytesToBigint, type Fields, toBytes } from './data';
import { materialOf } from './key-material';
import type { KeyObject } from './key-object';

const keys = lazy(() => require(import('./key-object')));

const SUBJECT_FLAGS = new Map<unknown, number>([
  ['default', 0],
  ['always', native.ALWAYS_CHECK_SUBJECT],
  ['never', native.NEVER_CHECK_SUBJECT],
]);
// Each option's default, and the flag for the other value.
const SWITCHES: [name: string, byDefault: boolean, flag: number][] = [
  ['wildcards', true, native.NO_WILDCARDS],
  ['partialWildcards', true, native.NO_PARTIAL_WILDCARDS],
  ['multiLabelWildcards', false, native.MULTI_LABEL_WILDCARDS],
  ['singleLabelSubdomains', false, native.SINGLE_LABEL_SUBDOMAINS],
];

function matchFlags(options: unknown = {}): number {
  checkObject(options, 'options');
  const { subject = 'default' } = options as Fields;
  checkString(subject, 'options.subject');
  let flags = SUBJECT_FLAGS.get(subject);
  if (flags === undefined) throw ERR_INVALID_ARG_VALUE('options.subject', subject);
  for (const [name, byDefault, flag] of SWITCHES) {
    const { [name]: value = byDefault } = options as Fields;
    checkBoolean(value, `options.${name}`);
    if (value !== byDefault) flags |= flag;
  }
  return flags;
}

function keyArgument(key: unknown, type: 'public' | 'private'): Key {
  if (!isKeyObject(key)) throw ERR_INVALID_ARG_TYPE('pkey', 'KeyObject', key);
  const material = materialOf(key);
  if (material?.type !== type) throw ERR_INVALID_ARG_VALUE('pkey', key);
  return material.handle;
}

/** A name that repeats has an array of values. */
function legacyName(fields: [string, string][]): object {
  const name: Record<string, string | string[]> = Object.create(null);
  for (const [key, value] of fields) name[key] = key in name ? [name[key], value].flat() : value;
  return name;
}

function legacyInfoAccess(text: string): object {
  const methods: Record<string, string[]> = Object.create(null);
  for (const [, method, location] of text.matchAll(/([^\n:]*):([^\n]*)/g)) {
    methods[method] ??= [];
    methods[method].push(location.startsWith('"') ? JSON.parse(location) : location);
  }
  return methods;
}

function legacyKey(certificate: native.Certificate): Fields {
  let key: Key;
  try {
    key = native.publicKey(certificate);
  } catch {
    return {};
  }
  const type = keyType(key);
  if (type !== 'ec' && !type?.startsWith('rsa')) return {};
  const common = { pubkey: asBuffer(native.encodedKey(certificate, type !== 'ec')), bits: keyBits(key) };
  if (type === 'ec') return { ...common, asn1Curve: keyDetails(key).namedCurve };
  const hex = (part: string) =>
    bytesToBigint(keyNumber(key, part, 0) as Bytes)
      .toString(16)
      .toUpperCase();
  return { ...common, modulus: hex('n'), exponent: `0x${hex('e')}` };
}

const INSPECTED = [
  'subject',
  'subjectAltName',
  'issuer',
  'infoAccess',
  'validFrom',
  'validTo',
  'validFromDate',
  'validToDate',
  'fingerprint',
  'fingerprint256',
  'fingerprint512',
  'keyUsage',
  'serialNumber',
  'signatureAlgorithm',
  'signatureAlgorithmOid',
] as const;

const issuers = new WeakMap<X509Certificate, X509Certificate>();

export class X509Certificate {
  readonly #handle: native.Certificate;
  readonly #fields = lazy(() => native.fields(this.#handle));
  #raw: Buffer | undefined;
  #publicKey: KeyObject | undefined;

  constructor(buffer: unknown) {
    this.#handle = native.parse(toBytes(buffer, 'buffer'));
  }

  get subject(): string | undefined {
    return this.#fields().subject || undefined;
  }

  get subjectAltName(): string | undefined {
    return this.#fields().subjectAltName;
  }

  get issuer(): string | undefined {
    return this.#fields().issuer || undefined;
  }

  get infoAccess(): string | undefined {
    return this.#fields().infoAccess;
  }

  get validFrom(): string {
    return this.#fields().validFrom;
  }

  get validTo(): string {
    return this.#fields().validTo;
  }

  get fingerprint(): string {
    return this.#fields().fingerprint;
  }

  get fingerprint256(): string {
    return this.#fields().fingerprint256;
  }

  get fingerprint512(): string {
    return this.#fields().fingerprint512;
  }

  get keyUsage(): string[] | undefined {
    return this.#fields().keyUsage;
  }

  get serialNumber(): string {
    return this.#fields().serialNumber;
  }

  get signatureAlgorithm(): string | undefined {
    return this.#fields().signatureAlgorithm;
  }

  get signatureAlgorithmOid(): string {
    return this.#fields().signatureAlgorithmOid;
  }

  get ca(): boolean {
    return this.#fields().ca;
  }

  get validFromDate(): Date {
    return new Date(this.#fields().validFromMs);
  }

  get validToDate(): Date {
    return new Date(this.#fields().validToMs);
  }

  get issuerCertificate(): X509Certificate | undefined {
    return issuers.get(this);
  }

  get raw(): Buffer {
    this.#raw ??= asBuffer(native.der(this.#handle));
    return this.#raw;
  }

  get publicKey(): KeyObject {
    this.#publicKey ??= keys().toKeyObject({ type: 'public', handle: native.publicKey(this.#handle) });
    return this.#publicKey;
  }

  toString(): string {
    return native.pem(this.#handle);
  }

  toJSON(): string {
    return this.toString();
  }

  checkHost(name: unknown, options?: unknown): string | undefined {
    checkString(name, 'name');
    return native.matchHost(this.#handle, name, matchFlags(options));
  }

  checkEmail(email: unknown, options?: unknown): string | undefined {
    checkString(email, 'email');
    return native.matchesEmail(this.#handle, email, matchFlags(options)) ? email : undefined;
  }

  checkIP(ip: unknown, options?: unknown): string | undefined {
    checkString(ip, 'ip');
    return native.matchesIp(this.#handle, ip, matchFlags(options)) ? ip : undefined;
  }

  checkIssued(otherCert: unknown): boolean {
    if (!(otherCert instanceof X509Certificate)) throw ERR_INVALID_ARG_TYPE('otherCert', 'X509Certificate', otherCert);
    return native.issuedBy(this.#handle, otherCert.#handle);
  }

  checkPrivateKey(privateKey: unknown): boolean {
    return native.hasPrivateKey(this.#handle, keyArgument(privateKey, 'private'));
  }

  verify(publicKey: unknown): boolean {
    return native.signedBy(this.#handle, keyArgument(publicKey, 'public'));
  }

  toLegacyObject(): Fields {
    const fields = this.#fields();
    const { modulus, exponent, pubkey, bits, asn1Curve } = legacyKey(this.#handle);
    return {
      subject: legacyName(fields.subjectFields),
      issuer: legacyName(fields.issuerFields),
      subjectaltname: fields.subjectAltName,
      infoAccess: fields.infoAccess && legacyInfoAccess(fields.infoAccess),
      ca: fields.ca,
      modulus,
      exponent,
      pubkey,
      bits,
      valid_from: fields.validFrom,
      valid_to: fields.validTo,
      fingerprint: fields.fingerprint,
      fingerprint256: fields.fingerprint256,
      fingerprint512: fields.fingerprint512,
      ext_key_usage: fields.keyUsage?.slice(),
      serialNumber: fields.serialNumber,
      raw: asBuffer(native.der(this.#handle)),
      asn1Curve,
      nistCurve: fields.nistCurve,
    };
  }

  [kInspect](depth: number, options: InspectOptions): unknown {
    if (depth < 0) return this;
    return `X509Certificate ${inspectInner(Object.fromEntries(INSPECTED.map((name) => [name, this[name]])), options)}`;
  }
}

/** The first certificate, whose `issuerCertificate` is the second, and so on. */
export function certificateChain(ders: Bytes[]): X509Certificate | undefined {
  const chain = ders.map((der) => new X509Certificate(der));
  for (let i = 1; i < chain.length; i++) issuers.set(chain[i - 1], chain[i]);
  return chain[0];
}

defineCodec(module.id, X509Certificate, {
  pack: (certificate) => new Uint8Array(certificate.raw),
  unpack: (der) => new X509Certificate(der),
});
