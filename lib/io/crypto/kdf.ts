// Each algorithm has one function that turns the user's arguments into the native ones, for both forms.

import { ERR_INCOMPATIBLE_OPTION_PAIR, ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import {
  checkFunction,
  checkInt32,
  checkInteger,
  checkObject,
  checkOneOf,
  checkString,
  checkUint32,
} from '../../core/errors/validate';
import * as native from '../../native/crypto-derive';
import type { Copied } from '../../native/crypto-digest';
import { asBuffer, BYTE_TYPES, converting, type Fields, isBytes, toBytes, toBytesOrText } from './data';
import { ERR_CRYPTO_INVALID_KEYLEN } from './errors';
import { findDigest } from './hash';
import { materialOf, toSecret } from './key-material';

function pbkdf2Arguments(
  password: unknown,
  salt: unknown,
  iterations: unknown,
  length: unknown,
  digest: unknown,
): Parameters<typeof native.pbkdf2Sync> {
  checkString(digest, 'digest');
  const inputs = [toBytesOrText(password, 'password'), toBytesOrText(salt, 'salt')] as const;
  checkInt32(iterations, 'iterations', 1);
  checkInt32(length, 'keylen', 0);
  return [digest, ...inputs, iterations, length];
}

export function pbkdf2Sync(
  password: unknown,
  salt: unknown,
  iterations: unknown,
  keylen: unknown,
  digest: unknown,
): Buffer {
  return asBuffer(native.pbkdf2Sync(...pbkdf2Arguments(password, salt, iterations, keylen, digest)));
}

export function pbkdf2(
  password: unknown,
  salt: unknown,
  iterations: unknown,
  keylen: unknown,
  digest: unknown,
  callback: unknown,
): void {
  const args = pbkdf2Arguments(password, salt, iterations, keylen, typeof digest === 'function' ? undefined : digest);
  checkFunction(callback, 'callback');
  findDigest(args[0]);
  native.pbkdf2(...args, converting(callback, asBuffer));
}

const MAX_HKDF_INFO = 1024;

function hkdfArguments(
  digest: unknown,
  key: unknown,
  salt: unknown,
  info: unknown,
  length: unknown,
): Parameters<typeof native.hkdfSync> {
  checkString(digest, 'digest');
  if (typeof key !== 'string' && !isBytes(key) && !materialOf(key))
    throw ERR_INVALID_ARG_TYPE('ikm', ['string', 'SecretKeyObject', ...BYTE_TYPES], key);
  const saltBytes = toBytes(salt, 'salt');
  const infoBytes = toBytes(info, 'info');
  checkInteger(length, 'length', 0);
  if (infoBytes.byteLength > MAX_HKDF_INFO)
    throw ERR_OUT_OF_RANGE('info', `must not contain more than ${MAX_HKDF_INFO} bytes`, infoBytes.byteLength);
  if (length > 255 * findDigest(digest).size) throw ERR_CRYPTO_INVALID_KEYLEN();
  return [digest, toSecret(key), saltBytes, infoBytes, length];
}

export function hkdfSync(digest: unknown, ikm: unknown, salt: unknown, info: unknown, length: unknown): ArrayBuffer {
  return native.hkdfSync(...hkdfArguments(digest, ikm, salt, info, length));
}

export function hkdf(
  digest: unknown,
  ikm: unknown,
  salt: unknown,
  info: unknown,
  length: unknown,
  callback: unknown,
): void {
  const args = hkdfArguments(digest, ikm, salt, info, length);
  checkFunction(callback, 'callback');
  native.hkdf(...args, callback);
}

/** An option that has two names. Zero stands for the default. */
function scryptOption(options: Fields, short: string, long: string, byDefault: number): number {
  const [byShort, byLong] = [options[short], options[long]];
  if (byShort !== undefined && byLong !== undefined) throw ERR_INCOMPATIBLE_OPTION_PAIR(short, long);
  const value = byShort === undefined ? byLong : byShort;
  if (value === undefined) return byDefault;
  checkUint32(value, byShort === undefined ? long : short);
  return value || byDefault;
}

function scryptArguments(
  password: unknown,
  salt: unknown,
  length: unknown,
  given: unknown,
): Parameters<typeof native.scryptSync> {
  const inputs = [toBytesOrText(password, 'password'), toBytesOrText(salt, 'salt')] as const;
  checkInt32(length, 'keylen', 0);
  const options = (given ?? {}) as Fields;
  const N = scryptOption(options, 'N', 'cost', 16384);
  const r = scryptOption(options, 'r', 'blockSize', 8);
  const p = scryptOption(options, 'p', 'parallelization', 1);
  const { maxmem = 0 } = options;
  checkInteger(maxmem, 'maxmem', 0);
  return [{ N, r, p, maxmem: maxmem || 32 * 1024 * 1024 }, ...inputs, length];
}

export function scryptSync(password: unknown, salt: unknown, keylen: unknown, options?: unknown): Buffer {
  const args = scryptArguments(password, salt, keylen, options);
  native.checkScryptCost(args[0]);
  return asBuffer(native.scryptSync(...args));
}

export function scrypt(password: unknown, salt: unknown, keylen: unknown, options?: unknown, given?: unknown): void {
  const callback = given === undefined ? options : given;
  const args = scryptArguments(password, salt, keylen, given === undefined ? undefined : options);
  checkFunction(callback, 'callback');
  native.checkScryptCost(args[0]);
  native.scrypt(...args, converting(callback, asBuffer));
}

function argon2Arguments(variant: unknown, parameters: unknown): Parameters<typeof native.argon2Sync> {
  checkString(variant, 'algorithm');
  checkOneOf(variant, 'algorithm', ['argon2d', 'argon2i', 'argon2id']);
  checkObject(parameters, 'parameters');
  const { parallelism, tagLength, memory, passes, ...bytes } = parameters as Fields;
  const message = toBytesOrText(bytes.message, 'parameters.message');
  const nonce = toBytes(bytes.nonce, 'parameters.nonce');
  checkUint32(nonce.byteLength, 'parameters.nonce.byteLength', 8);
  checkInteger(parallelism, 'parameters.parallelism', 1, 2 ** 24 - 1);
  checkUint32(tagLength, 'parameters.tagLength', 4);
  checkUint32(memory, 'parameters.memory', 8 * parallelism);
  checkUint32(passes, 'parameters.passes', 1);
  const optional = (name: string): Copied | undefined =>
    bytes[name] === undefined ? undefined : toBytesOrText(bytes[name], `parameters.${name}`);
  return [
    {
      variant,
      message,
      nonce,
      secret: optional('secret'),
      associatedData: optional('associatedData'),
      parallelism,
      memory,
      passes,
    },
    tagLength,
  ];
}

export function argon2Sync(algorithm: unknown, parameters: unknown): Buffer {
  return asBuffer(native.argon2Sync(...argon2Arguments(algorithm, parameters)));
}

export function argon2(algorithm: unknown, parameters: unknown, callback: unknown): void {
  const args = argon2Arguments(algorithm, parameters);
  checkFunction(callback, 'callback');
  native.argon2(...args, converting(callback, asBuffer));
}
