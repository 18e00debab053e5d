import { ERR_INCOMPATIBLE_OPTION_PAIR, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import {
  checkBytes,
  checkFunction,
  checkInt32,
  checkObject,
  checkOneOf,
  checkString,
  checkUint32,
} from '../../core/errors/validate';
import { deprecate } from '../../core/util/deprecate';
import type { Bytes } from '../../native/common';
import { fillRandom, fillRandomSync } from '../../native/crypto-derive';

import * as native from '../../native/crypto-keys';
import { bigintToBytes, converting, type Fields } from './data';
import { findDigest, isDigest } from './hash';
import { type Half, keyWriter } from './key-encoding';
import { ERR_CRYPTO_INVALID_MGF1_DIGEST, ERR_MISSING_OPTION } from './key-errors';
import { type KeyObject, secretMaterial, toKeyObject } from './key-object';
import { OCTET_KEY_TYPES } from './key-types';

type Settings = Omit<native.KeygenSettings, 'algorithm'>;

function rsaSettings({ modulusLength, publicExponent }: Fields): Settings {
  checkUint32(modulusLength, 'options.modulusLength');
  publicExponent ??= 0x10001;
  checkUint32(publicExponent, 'options.publicExponent');
  return { bits: modulusLength, publicExponent };
}

/** An option that also has an older name. */
function digestOption(options: Fields, oldName: string): string | undefined {
  const name = `${oldName}Algorithm`;
  const [value, oldValue] = [options[name], options[oldName]];
  if (value !== undefined) checkString(value, `options.${name}`);
  if (oldValue === undefined) return value;
  deprecate(() => {}, `"options.${oldName}" is deprecated, use "options.${name}" instead.`, 'DEP0154')();
  checkString(oldValue, `options.${oldName}`);
  if (value && value !== oldValue) throw ERR_INVALID_ARG_VALUE(`options.${oldName}`, oldValue);
  return oldValue;
}

function pssSettings(options: Fields): Settings {
  const settings = rsaSettings(options);
  const { saltLength } = options;
  if (saltLength !== undefined) checkInt32(saltLength, 'options.saltLength', 0);
  const hash = digestOption(options, 'hash');
  const mgf1Hash = digestOption(options, 'mgf1Hash') ?? hash;
  const hashSize = hash === undefined ? undefined : findDigest(hash).size;
  if (mgf1Hash !== undefined && !isDigest(mgf1Hash)) throw ERR_CRYPTO_INVALID_MGF1_DIGEST(mgf1Hash);
  // The defaults are those of RFC 8017, sections 9.1 and A.2.3.
  return { ...settings, hash, mgf1Hash, saltLength: saltLength ?? hashSize };
}

function dsaSettings({ modulusLength, divisorLength }: Fields): Settings {
  checkUint32(modulusLength, 'options.modulusLength');
  if (divisorLength != null) checkInt32(divisorLength, 'options.divisorLength', 0);
  return { bits: modulusLength, divisorBits: divisorLength ?? undefined };
}

function ecSettings({ namedCurve, paramEncoding }: Fields): Settings {
  checkString(namedCurve, 'options.namedCurve');
  if (paramEncoding != null && paramEncoding !== 'named' && paramEncoding !== 'explicit')
    throw ERR_INVALID_ARG_VALUE('options.paramEncoding', paramEncoding);
  native.findCurve(namedCurve);
  return { curve: namedCurve, explicitCurve: paramEncoding === 'explicit' };
}

/** A DH key of these parameters, with any halves given. */
export function dhKey(prime: Bytes, generator: Bytes, halves: Record<string, Bytes> = {}): native.Key {
  return native.keyFromParts({
    algorithm: 'DH',
    numbers: Object.entries({ p: prime, g: generator, ...halves }),
    octets: [],
  });
}

function dhSettings({ group, prime, primeLength, generator }: Fields): Settings {
  if (group != null) {
    const [other] = Object.entries({ prime, primeLength, generator }).find(([, value]) => value != null) ?? [];
    if (other) throw ERR_INCOMPATIBLE_OPTION_PAIR('group', other);
    checkString(group, 'options.group');
    return { domain: dhKey(native.modpPrime(group), Uint8Array.of(2)) };
  }
  if (prime != null && primeLength != null) throw ERR_INCOMPATIBLE_OPTION_PAIR('prime', 'primeLength');
  if (prime != null) checkBytes(prime, 'options.prime');
  else if (primeLength != null) checkInt32(primeLength, 'options.primeLength', 0);
  else throw ERR_MISSING_OPTION('At least one of the group, prime, or primeLength options');
  generator ??= 2;
  checkInt32(generator, 'options.generator', 0);
  return prime == null
    ? { bits: primeLength as number, generator }
    : { domain: dhKey(prime, bigintToBytes(BigInt(generator))) };
}

const SETTINGS = new Map([
  ['rsa', rsaSettings],
  ['rsa-pss', pssSettings],
  ['dsa', dsaSettings],
  ['ec', ecSettings],
  ['dh', dhSettings],
]);

type Pair = { publicKey: unknown; privateKey: unknown };

function pairRequest(type: unknown, options: unknown): [native.KeygenSettings, (key: native.Key) => Pair] {
  checkString(type, 'type');
  const [writePublic, writePrivate] = (['public', 'private'] satisfies Half[]).map((half) => {
    const name = `options.${half}KeyEncoding`;
    const encoding = (options as Fields | undefined)?.[`${half}KeyEncoding`];
    if (encoding == null) return (handle: native.Key) => toKeyObject({ type: half, handle });
    if (typeof encoding !== 'object') throw ERR_INVALID_ARG_VALUE(name, encoding);
    return keyWriter(encoding, name, half, type);
  });
  const settingsOf = SETTINGS.get(type);
  if (options !== undefined || settingsOf) checkObject(options, 'options');
  if (!settingsOf && !OCTET_KEY_TYPES.has(type))
    throw ERR_INVALID_ARG_VALUE('type', type, 'must be a supported key type');
  return [
    { algorithm: type, ...settingsOf?.(options as Fields) },
    (key) => ({ publicKey: writePublic(key), privateKey: writePrivate(key) }),
  ];
}

export function generateKeyPairSync(type: unknown, options?: unknown): Pair {
  const [settings, write] = pairRequest(type, options);
  return write(native.generateKeyPairSync(settings));
}

export function generateKeyPair(type: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  checkFunction(callback, 'callback');
  const [settings, write] = pairRequest(type, options);
  native.generateKeyPair(settings, (error, key) => {
    if (error) return callback(error);
    let pair: Pair;
    try {
      pair = write(key);
    } catch (failure) {
      return callback(failure);
    }
    callback(null, pair.publicKey, pair.privateKey);
  });
}

function roomForSecret(type: unknown, options: unknown): Uint8Array {
  checkString(type, 'type');
  checkObject(options, 'options');
  const { length } = options as Fields;
  if (type === 'hmac') checkInt32(length, 'options.length', 8);
  else if (type === 'aes') checkOneOf(length, 'options.length', [128, 192, 256]);
  else throw ERR_INVALID_ARG_VALUE('type', type, 'must be a supported key type');
  return new Uint8Array(length >> 3);
}

function adoptSecret(bytes: Uint8Array): KeyObject {
  const key = toKeyObject(secretMaterial(bytes));
  bytes.fill(0);
  return key;
}

export function generateKeySync(type: unknown, options: unknown): KeyObject {
  const bytes = roomForSecret(type, options);
  fillRandomSync(bytes);
  return adoptSecret(bytes);
}

export function generateKey(type: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  checkFunction(callback, 'callback');
  const bytes = roomForSecret(type, options);
  fillRandom(
    bytes,
    converting(callback, () => adoptSecret(bytes)),
  );
}
