// Keys as bare bytes: a point, a scalar or a seed.

import type { Bytes } from '../../native/common';

import * as native from '../../native/crypto-keys';
import { ERR_CRYPTO_ECDH_INVALID_FORMAT, ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS } from './key-errors';
import { OCTET_KEY_TYPES } from './key-types';

export type RawFormat = 'raw-public' | 'raw-private' | 'raw-seed';

export function isRawFormat(format: unknown): format is RawFormat {
  return format === 'raw-public' || format === 'raw-private' || format === 'raw-seed';
}

// In the order of crypto::PointForm.
const POINT_FORMS = ['uncompressed', 'compressed', 'hybrid'];

export function convertPoint(curve: string, point: Bytes, form: unknown): ArrayBuffer {
  const index = form ? POINT_FORMS.indexOf(form as string) : 0;
  if (index < 0) throw ERR_CRYPTO_ECDH_INVALID_FORMAT(form);
  return native.convertPoint(curve, point, index);
}

/** The bytes in a coordinate or scalar of an EC key. */
export function scalarSize(key: native.Key): number {
  return Math.ceil(native.keyBits(key) / 8);
}

export function ecKey(curve: string, point: Bytes, scalar?: Bytes): native.Key {
  return native.keyFromParts({
    algorithm: 'EC',
    curve,
    numbers: scalar ? [['priv', scalar]] : [],
    octets: [['pub', point]],
  });
}

/** OpenSSL's name for the part that a format holds. */
function partName(type: string | undefined, format: RawFormat): string {
  const secret = type === 'ec' ? 'priv' : OCTET_KEY_TYPES.get(type ?? '')?.secret;
  const part = { 'raw-public': 'pub', 'raw-private': 'priv', 'raw-seed': 'seed' }[format];
  if (!secret || (part !== 'pub' && part !== secret))
    throw ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS(format, `cannot be used for ${type} keys`);
  return part;
}

export function readRawKey(bytes: Bytes, format: RawFormat, type: string, curve = ''): native.Key {
  const part = partName(type, format);
  if (type !== 'ec') return native.keyFromParts({ algorithm: type, numbers: [], octets: [[part, bytes]] });
  return part === 'pub' ? ecKey(curve, bytes) : ecKey(curve, native.publicPoint(curve, bytes), bytes);
}

export function writeRawKey(key: native.Key, format: RawFormat, pointForm?: unknown): ArrayBuffer {
  const type = native.keyType(key);
  const part = partName(type, format);
  const isEc = type === 'ec';
  const bytes = isEc && part === 'priv' ? native.keyNumber(key, part, scalarSize(key)) : native.keyOctets(key, part);
  if (!bytes) throw ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS(format, 'needs a part that this key does not have');
  return isEc && part === 'pub' ? convertPoint(native.keyDetails(key).namedCurve ?? '', bytes, pointForm) : bytes;
}
