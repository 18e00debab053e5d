import { defineCodec } from '../../core/classes/codecs';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_THIS } from '../../core/errors/common';
import { checkObject, checkOneOf } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { markKey } from '../../core/util/keys';
import { isCryptoKey, isKeyObject } from '../../core/util/types';
import type { Bytes } from '../../native/common';

import * as native from '../../native/crypto-keys';
import { asBuffer, bytesToBigint, type Fields, toBytes } from './data';
import { ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE } from './errors';
import { writeJwk } from './jwk';
import { keyWriter, Structure, toKey } from './key-encoding';
import {
  type AsymmetricMaterial,
  type Material,
  type MaterialState,
  materialOf,
  type SecretMaterial,
} from './key-material';

const web = lazy(() => require(import('./web/keys')));

export function secretMaterial(bytes: Bytes): SecretMaterial {
  return { type: 'secret', handle: native.createSecret(bytes), size: bytes.byteLength };
}

/** The bytes of a secret, or DER: PKCS #8 or SubjectPublicKeyInfo. */
export function standardBytes(material: Material): ArrayBuffer {
  if (material.type === 'secret') return native.secretBytes(material.handle);
  const withPrivate = material.type === 'private';
  return native.writeKey(material.handle, withPrivate, {
    pem: false,
    structure: withPrivate ? Structure.Pkcs8 : Structure.Spki,
  });
}

export function fromStandardBytes(type: Material['type'], bytes: Bytes): Material {
  if (type === 'secret') return secretMaterial(bytes);
  if (type === 'private')
    return { type, handle: native.readPrivateKey(bytes, { pem: false, structure: Structure.Pkcs8 }) };
  return { type, handle: native.readPublicKey(bytes, { pem: false, structure: Structure.Spki }) };
}

function own<T extends Material = Material>(key: KeyObject): T {
  if (!isKeyObject(key)) throw ERR_INVALID_THIS('KeyObject');
  return materialOf(key) as T;
}

// Scripts have no way to get one, so they cannot call the constructor.
class KeyObjectHandle implements MaterialState {
  readonly kind = 'KeyObject';
  readonly material: Material;

  constructor(material: Material) {
    this.material = material;
  }

  comparable(): unknown {
    return [this.material.type, standardBytes(this.material)];
  }
}

export class KeyObject {
  constructor(type: unknown, handle: unknown) {
    if (type !== 'secret' && type !== 'public' && type !== 'private') throw ERR_INVALID_ARG_VALUE('type', type);
    if (!(handle instanceof KeyObjectHandle)) throw ERR_INVALID_ARG_TYPE('handle', 'object', handle);
    markKey(this, handle);
  }

  static from(key: unknown): KeyObject {
    if (!isCryptoKey(key)) throw ERR_INVALID_ARG_TYPE('key', 'CryptoKey', key);
    return toKeyObject(materialOf(key) as Material);
  }

  get type(): string {
    return own(this).type;
  }

  equals(otherKeyObject: KeyObject): boolean {
    if (!isKeyObject(otherKeyObject)) throw ERR_INVALID_ARG_TYPE('otherKeyObject', 'KeyObject', otherKeyObject);
    const [a, b] = [own(this), own(otherKeyObject)];
    if (a.type === 'secret') return b.type === 'secret' && native.equalSecrets(a.handle, b.handle);
    return a.type === b.type && native.equalKeys(a.handle, b.handle);
  }

  toCryptoKey(algorithm: unknown, extractable: unknown, keyUsages: unknown): object {
    return web().toCryptoKey(own(this), algorithm, extractable, keyUsages);
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize(): number {
    return own<SecretMaterial>(this).size;
  }

  export(options: unknown = {}): unknown {
    checkObject(options, 'options');
    const { format } = options as Fields;
    checkOneOf(format, 'options.format', [undefined, 'buffer', 'jwk']);
    return format === 'jwk' ? writeJwk(own(this)) : asBuffer(standardBytes(own(this)));
  }
}

function detailsOf(key: native.Key): object {
  const { publicExponent, hash, mgf1Hash, saltLength, ...rest } = native.keyDetails(key);
  return {
    ...rest,
    ...(publicExponent && { publicExponent: bytesToBigint(publicExponent) }),
    ...(hash && { hashAlgorithm: hash, mgf1HashAlgorithm: mgf1Hash, saltLength }),
  };
}

class AsymmetricKeyObject extends KeyObject {
  #details: object | undefined;

  get asymmetricKeyType(): string | undefined {
    return native.keyType(own<AsymmetricMaterial>(this).handle);
  }

  get asymmetricKeyDetails(): object {
    this.#details ??= detailsOf(own<AsymmetricMaterial>(this).handle);
    return { ...this.#details };
  }

  export(options: unknown): unknown {
    const { type, handle } = own<AsymmetricMaterial>(this);
    return keyWriter(options, 'options', type, native.keyType(handle))(handle);
  }
}

class PublicKeyObject extends AsymmetricKeyObject {}
class PrivateKeyObject extends AsymmetricKeyObject {}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

export function toKeyObject(material: Material): KeyObject {
  return new CLASSES[material.type](material.type, new KeyObjectHandle(material));
}

export function createSecretKey(key: unknown, encoding?: unknown): KeyObject {
  return toKeyObject(secretMaterial(toBytes(key, 'key', encoding)));
}

export function createPublicKey(key: unknown): KeyObject {
  const type = (materialOf(key) ?? materialOf((key as Fields | undefined)?.key))?.type;
  if (type && type !== 'private') throw ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE(type, 'private');
  return toKeyObject({ type: 'public', handle: toKey(key, 'public') });
}

export function createPrivateKey(key: unknown): KeyObject {
  return toKeyObject({ type: 'private', handle: toKey(key, 'private', false) });
}

defineCodec(module.id, KeyObject, { pack: (key) => own(key), unpack: toKeyObject });
