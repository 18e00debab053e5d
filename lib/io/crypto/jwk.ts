// JSON Web Keys: RFC 7518 section 6, RFC 8037, and the AKP type of the post-quantum algorithms.

import { checkOneOf, checkString } from '../../core/errors/validate';
import type { Bytes } from '../../native/common';
import { equalInConstantTime } from '../../native/crypto-digest';
import * as native from '../../native/crypto-keys';
import { asBuffer, type Fields, toBytes, toOutput } from './data';
import { nativeError } from './errors';
import {
  ERR_CRYPTO_INVALID_JWK,
  ERR_CRYPTO_JWK_UNSUPPORTED_CURVE,
  ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE,
} from './key-errors';
import type { Material } from './key-material';
import { JWK_CURVES, OCTET_KEY_TYPES } from './key-types';
import { ecKey, scalarSize } from './raw-keys';

// Each member, with OpenSSL's name for it.
const RSA_PUBLIC = { n: 'n', e: 'e' };
const RSA_PRIVATE = {
  ...RSA_PUBLIC,
  d: 'd',
  p: 'rsa-factor1',
  q: 'rsa-factor2',
  dp: 'rsa-exponent1',
  dq: 'rsa-exponent2',
  qi: 'rsa-coefficient1',
};
// The members for the algorithm's name, the public key and the private key.
const OCTET_MEMBERS = { OKP: ['crv', 'x', 'd'], AKP: ['alg', 'pub', 'priv'] };

function member(jwk: Fields, name: string): Bytes {
  checkString(jwk[name], `key.${name}`);
  return toBytes(jwk[name], name, 'base64url');
}

function orInvalid(make: () => native.Key): native.Key {
  try {
    return make();
  } catch (cause) {
    throw Object.assign(ERR_CRYPTO_INVALID_JWK(), { cause });
  }
}

function readRsa(jwk: Fields, withPrivate: boolean): native.Key {
  const numbers = Object.entries(withPrivate ? RSA_PRIVATE : RSA_PUBLIC).map(([name, part]): [string, Bytes] => [
    part,
    member(jwk, name),
  ]);
  return orInvalid(() => native.keyFromParts({ algorithm: 'RSA', numbers, octets: [] }));
}

function readEc(jwk: Fields, withPrivate: boolean): native.Key {
  const { crv } = jwk;
  checkString(crv, 'key.crv');
  checkOneOf(crv, 'key.crv', [...JWK_CURVES.keys()]);
  const coordinates = [member(jwk, 'x'), member(jwk, 'y')].map(asBuffer);
  const scalar = withPrivate ? member(jwk, 'd') : undefined;
  // Some libraries drop a coordinate's leading zeros, or add one.
  const size = Math.ceil(Number(/\d{3}/.exec(crv)) / 8);
  const point = new Uint8Array(1 + 2 * size);
  point[0] = 4;
  for (const [i, padded] of coordinates.entries()) {
    const coordinate = padded.subarray(Math.max(padded.findIndex(Boolean), 0));
    if (coordinate.length > size) throw ERR_CRYPTO_INVALID_JWK();
    point.set(coordinate, 1 + (i + 1) * size - coordinate.length);
  }
  const key = orInvalid(() => ecKey(crv, point, scalar));
  if (withPrivate && !native.isConsistent(key, true)) throw ERR_CRYPTO_INVALID_JWK();
  return key;
}

function readOctetPair(jwk: Fields, kty: 'OKP' | 'AKP', withPrivate: boolean): native.Key {
  const [nameMember, publicMember, privateMember] = OCTET_MEMBERS[kty];
  const name = jwk[nameMember];
  checkString(name, `key.${nameMember}`);
  const types = [...OCTET_KEY_TYPES.values()].filter((type) => type.kty === kty);
  checkOneOf(
    name,
    `key.${nameMember}`,
    types.map((type) => type.name),
  );
  const publicBytes = member(jwk, publicMember);
  const secret = OCTET_KEY_TYPES.get(name.toLowerCase())?.secret as string;
  const part: [string, Bytes] = withPrivate ? [secret, member(jwk, privateMember)] : ['pub', publicBytes];
  const key = orInvalid(() => native.keyFromParts({ algorithm: name, numbers: [], octets: [part] }));
  if (!equalInConstantTime(native.keyOctets(key, 'pub') as ArrayBuffer, publicBytes)) throw ERR_CRYPTO_INVALID_JWK();
  return key;
}

export function readJwk(jwk: Fields, withPrivate: boolean): native.Key {
  const { kty } = jwk;
  checkOneOf(kty, 'key.kty', ['RSA', 'EC', 'OKP', 'AKP'] as const);
  if (kty === 'RSA') return readRsa(jwk, withPrivate);
  return kty === 'EC' ? readEc(jwk, withPrivate) : readOctetPair(jwk, kty, withPrivate);
}

function encode(bytes: ArrayBuffer | undefined): string {
  if (!bytes) throw nativeError('ERR_CRYPTO_OPERATION_FAILED', 'key does not have an available seed');
  const text = toOutput(bytes, 'base64url') as string;
  new Uint8Array(bytes).fill(0);
  return text;
}

export function writeJwk(material: Material): Fields {
  if (material.type === 'secret') return { kty: 'oct', k: encode(native.secretBytes(material.handle)) };
  const key = material.handle;
  const withPrivate = material.type === 'private';
  const type = native.keyType(key) ?? '';

  if (type === 'rsa') {
    const members = Object.entries(withPrivate ? RSA_PRIVATE : RSA_PUBLIC).map(([name, part]) => [
      name,
      encode(native.keyNumber(key, part, 0)),
    ]);
    return { kty: 'RSA', ...Object.fromEntries(members) };
  }
  if (type === 'ec') {
    const { namedCurve } = native.keyDetails(key);
    const crv = JWK_CURVES.keys().find((name) => JWK_CURVES.get(name) === namedCurve);
    if (!crv) throw ERR_CRYPTO_JWK_UNSUPPORTED_CURVE(namedCurve);
    const number = (part: string) => encode(native.keyNumber(key, part, scalarSize(key)));
    return { kty: 'EC', x: number('qx'), y: number('qy'), crv, ...(withPrivate && { d: number('priv') }) };
  }
  const octets = OCTET_KEY_TYPES.get(type);
  if (!octets) throw ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE();
  const [nameMember, publicMember, privateMember] = OCTET_MEMBERS[octets.kty];
  return {
    [nameMember]: octets.name,
    ...(withPrivate && { [privateMember]: encode(native.keyOctets(key, octets.secret)) }),
    [publicMember]: encode(native.keyOctets(key, 'pub')),
    kty: octets.kty,
  };
}
