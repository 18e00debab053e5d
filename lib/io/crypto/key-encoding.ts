// The options that say how an asymmetric key is encoded, on its way in and on its way out.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkObject, checkOneOf, checkString } from '../../core/errors/validate';
import { describe } from '../../native/crypto-cipher';
import * as native from '../../native/crypto-keys';
import { Structure } from '../../native/crypto-keys';
import { asBuffer, BYTE_TYPES, type Fields, isBytes, toBytes, toOutput } from './data';
import { ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE } from './errors';
import { readJwk, writeJwk } from './jwk';
import { ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS, ERR_CRYPTO_UNKNOWN_CIPHER } from './key-errors';
import { KEY_TYPES, type Material, materialOf } from './key-material';
import { OCTET_KEY_TYPES } from './key-types';
import { isRawFormat, type RawFormat, readRawKey, writeRawKey } from './raw-keys';

export type Half = 'public' | 'private';

export { Structure };

/** `half` is undefined for input that may be either, and `keyType` for all input. */
function toStructure(type: unknown, name: string, half: Half | undefined, keyType?: string): Structure {
  if (type === 'pkcs1') {
    if (keyType !== undefined && keyType !== 'rsa')
      throw ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS(type, 'can only be used for RSA keys');
    return Structure.Pkcs1;
  }
  if (type === 'spki' && half !== 'private') return Structure.Spki;
  if (type === 'pkcs8' && half !== 'public') return Structure.Pkcs8;
  if (type !== 'sec1' || half === 'public') throw ERR_INVALID_ARG_VALUE(`${name}.type`, type);
  if (keyType !== undefined && keyType !== 'ec')
    throw ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS(type, 'can only be used for EC keys');
  return Structure.Sec1;
}

function isTextOrBytes(value: unknown): boolean {
  return typeof value === 'string' || isBytes(value);
}

function handleOf(material: Material, half: Half): native.Key {
  if (material.type === 'private' || material.type === half) return material.handle;
  throw ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE(material.type, half === 'private' ? half : 'private or public');
}

function readRaw(options: Fields, format: RawFormat, half: Half): native.Key {
  const { key, asymmetricKeyType: type, namedCurve } = options;
  if (format === 'raw-public' && half === 'private') throw ERR_INVALID_ARG_VALUE('key.format', format);
  if (!isBytes(key)) throw ERR_INVALID_ARG_TYPE('key.key', BYTE_TYPES, key);
  checkString(type, 'key.asymmetricKeyType');
  if (!OCTET_KEY_TYPES.has(type) && !['ec', 'rsa', 'rsa-pss', 'dsa', 'dh'].includes(type))
    throw ERR_INVALID_ARG_VALUE('key.asymmetricKeyType', type);
  if (type === 'ec') checkString(namedCurve, 'key.namedCurve');
  return readRawKey(key, format, type, namedCurve as string);
}

/**
 * Takes any of the forms in which the API accepts a key. A private key serves as a public one.
 * `keyObjects` is false where only encoded keys are allowed.
 */
export function toKey(given: unknown, half: Half, keyObjects = true): native.Key {
  const wrapped = typeof given === 'object' && given !== null && !isBytes(given) && !materialOf(given);
  const options = wrapped ? (given as Fields) : { key: given };
  const { key, format = 'pem', encoding } = options;
  const material = materialOf(key);
  if (material && keyObjects) return handleOf(material, half);
  if (format === 'jwk' && !material) {
    checkObject(key, 'key.key');
    return readJwk(key as Fields, half === 'private');
  }
  if (isRawFormat(format)) return readRaw(options, format, half);
  if (!isTextOrBytes(key))
    throw ERR_INVALID_ARG_TYPE(wrapped ? 'key.key' : 'key', keyObjects ? KEY_TYPES : ['string', ...BYTE_TYPES], key);

  if (format !== 'pem' && format !== 'der') throw ERR_INVALID_ARG_VALUE('options.format', format);
  const { type, passphrase } = options;
  const pem = format === 'pem';
  const structure =
    pem && type === undefined ? Structure.Pkcs8 : toStructure(type, 'options', half === 'private' ? half : undefined);
  if (passphrase !== undefined && !isTextOrBytes(passphrase))
    throw ERR_INVALID_ARG_VALUE('options.passphrase', passphrase);
  const read = half === 'private' ? native.readPrivateKey : native.readPublicKey;
  return read(toBytes(key, 'key', encoding), {
    pem,
    structure,
    passphrase: passphrase === undefined ? undefined : toBytes(passphrase, 'key.passphrase', encoding),
  });
}

/** Checks the options at once, and returns the function that exports a key as they say. */
export function keyWriter(
  options: unknown,
  name: string,
  half: Half,
  keyType: string | undefined,
): (key: native.Key) => unknown {
  checkObject(options, 'options');
  const { format, type, cipher, passphrase, encoding } = options as Fields;
  if (format === 'jwk' || isRawFormat(format)) {
    if (half === 'private' && passphrase !== undefined)
      throw ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS(format, 'does not support encryption');
    if (format === 'jwk') return (handle) => writeJwk({ type: half, handle });
    if ((format === 'raw-public') !== (half === 'public')) throw ERR_INVALID_ARG_VALUE(`${name}.format`, format);
    const form = keyType === 'ec' && half === 'public' ? type : undefined;
    if (form !== undefined) checkOneOf(form, `${name}.type`, ['compressed', 'uncompressed']);
    return (key) => asBuffer(writeRawKey(key, format, form));
  }

  if (format !== 'pem' && format !== 'der') throw ERR_INVALID_ARG_VALUE(`${name}.format`, format);
  const settings: native.KeyEncoding = { pem: format === 'pem', structure: toStructure(type, name, half, keyType) };
  if (half === 'private' && (cipher != null || passphrase !== undefined)) {
    if (typeof cipher !== 'string') throw ERR_INVALID_ARG_VALUE(`${name}.cipher`, cipher);
    if (!settings.pem && type !== 'pkcs8')
      throw ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS(type as string, 'does not support encryption');
    if (!isTextOrBytes(passphrase)) throw ERR_INVALID_ARG_VALUE(`${name}.passphrase`, passphrase);
    checkCipher(cipher);
    settings.cipher = cipher;
    settings.passphrase = native.createSecret(toBytes(passphrase, 'key.passphrase', encoding));
  }
  return (key) => toOutput(native.writeKey(key, half === 'private', settings), settings.pem && 'latin1');
}

function checkCipher(name: string): void {
  if (!describe(name, undefined, undefined)) throw ERR_CRYPTO_UNKNOWN_CIPHER();
}
