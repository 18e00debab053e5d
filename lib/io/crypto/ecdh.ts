import { callableClass } from '../../core/classes/callable';
import { checkString } from '../../core/errors/validate';
import { deprecate } from '../../core/util/deprecate';
import type { Bytes } from '../../native/common';
import { agreeSync } from '../../native/crypto-asymmetric';
import { equalInConstantTime } from '../../native/crypto-digest';
import * as native from '../../native/crypto-keys';
import { toBytes, toOutput } from './data';
import { nativeError } from './errors';
import { ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY, ERR_CRYPTO_INVALID_KEYPAIR } from './key-errors';
import { convertPoint, ecKey, readRawKey, writeRawKey } from './raw-keys';

const kCurve = Symbol('kCurve');
const kKey = Symbol('kKey');
const kPoint = Symbol('kPoint');

class EcdhMembers {
  declare [kCurve]: string;
  declare [kKey]: native.Key | undefined;
  /** The key's own public point, unless setPublicKey() has replaced it. */
  declare [kPoint]: Bytes | undefined;

  static convertKey(
    key: unknown,
    curve: unknown,
    inputEncoding?: unknown,
    outputEncoding?: unknown,
    format?: unknown,
  ): Buffer | string {
    checkString(curve, 'curve');
    return toOutput(convertPoint(curve, toBytes(key, 'key', inputEncoding), format), outputEncoding);
  }

  generateKeys(encoding?: unknown, format?: unknown): Buffer | string {
    adopt(this, native.generateKeyPairSync({ algorithm: 'ec', curve: this[kCurve] }));
    return this.getPublicKey(encoding, format);
  }

  computeSecret(otherPublicKey: unknown, inputEncoding?: unknown, outputEncoding?: unknown): Buffer | string {
    const point = toBytes(otherPublicKey, 'key', inputEncoding);
    const key = this[kKey];
    if (!key || !equalInConstantTime(writeRawKey(key, 'raw-public'), this[kPoint] as Bytes))
      throw ERR_CRYPTO_INVALID_KEYPAIR();
    let peer: native.Key;
    try {
      peer = ecKey(this[kCurve], point);
    } catch {
      throw ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY();
    }
    return toOutput(agreeSync(key, peer), outputEncoding);
  }

  getPublicKey(encoding?: unknown, format?: unknown): Buffer | string {
    const point = this[kPoint];
    if (!point) throw nativeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to get ECDH public key');
    return toOutput(convertPoint(this[kCurve], point, format), encoding);
  }

  getPrivateKey(encoding?: unknown): Buffer | string {
    const key = this[kKey];
    if (!key) throw nativeError('ERR_CRYPTO_OPERATION_FAILED', 'Failed to get ECDH private key');
    return toOutput(native.keyNumber(key, 'priv', 0) as Bytes, encoding);
  }

  setPrivateKey(key: unknown, encoding?: unknown): this {
    adopt(this, readRawKey(toBytes(key, 'key', encoding), 'raw-private', 'ec', this[kCurve]));
    return this;
  }

  setPublicKey(key: unknown, encoding?: unknown): this {
    this[kPoint] = convertPoint(this[kCurve], toBytes(key, 'key', encoding), 'uncompressed');
    return this;
  }
}
EcdhMembers.prototype.setPublicKey = deprecate(
  EcdhMembers.prototype.setPublicKey,
  'ecdh.setPublicKey() is deprecated.',
  'DEP0031',
);

function adopt(exchange: EcdhMembers, key: native.Key): void {
  exchange[kKey] = key;
  exchange[kPoint] = writeRawKey(key, 'raw-public');
}

export const ECDH = callableClass(function ECDH(this: EcdhMembers, curve: unknown): unknown {
  if (!(this instanceof ECDH)) return Reflect.construct(ECDH, [curve]);
  checkString(curve, 'curve');
  native.findCurve(curve);
  this[kCurve] = curve;
}, EcdhMembers);

export function createECDH(curve: unknown): EcdhMembers {
  return new ECDH(curve);
}
