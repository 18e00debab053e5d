// The DiffieHellman classes. They keep their numbers as bytes, and make a key of them for each step.

import { isEncoding } from '../../core/buffer/encoding';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkInt32, checkString } from '../../core/errors/validate';
import { defineLazy } from '../../core/library/lazy';
import type { Bytes } from '../../native/common';
import { agreeSync } from '../../native/crypto-asymmetric';

import * as native from '../../native/crypto-keys';
import { asBuffer, BYTE_TYPES, bigintToBytes, bytesToBigint, isBytes, toBytes, toOutput } from './data';
import { ERR_CRYPTO_INVALID_STATE, nativeError } from './errors';
import { ERR_CRYPTO_PEER_KEY_SIZE } from './key-errors';
import { dhKey } from './keygen';

const kNumbers = Symbol('kNumbers');

interface Numbers {
  prime: Bytes;
  generator: Bytes;
  publicKey?: Bytes;
  privateKey?: Bytes;
}

/** A copy, without leading zeros. */
function trimmed(bytes: Bytes): Uint8Array {
  const view = asBuffer(bytes);
  const first = view.findIndex(Boolean);
  return new Uint8Array(view.subarray(first < 0 ? view.length : first));
}

function raise({ prime, generator, privateKey }: Numbers, base: Bytes): ArrayBuffer {
  if (!privateKey) throw ERR_CRYPTO_INVALID_STATE('Cannot compute shared secret without a private key');
  return agreeSync(dhKey(prime, generator, { priv: privateKey }), dhKey(prime, generator, { pub: base }));
}

function half(bytes: Bytes | undefined, name: string, encoding: unknown): Buffer | string {
  if (!bytes) throw ERR_CRYPTO_INVALID_STATE(`No ${name} key - did you forget to generate one?`);
  return toOutput(trimmed(bytes), encoding);
}

class Group {
  declare [kNumbers]: Numbers;

  /** A private key that is there already is kept. */
  generateKeys(encoding?: unknown): Buffer | string {
    const numbers = this[kNumbers];
    if (numbers.privateKey) {
      numbers.publicKey = raise(numbers, numbers.generator);
    } else {
      const key = native.generateKeyPairSync({ algorithm: 'dh', domain: dhKey(numbers.prime, numbers.generator) });
      numbers.privateKey = native.keyNumber(key, 'priv', 0);
      numbers.publicKey = native.keyNumber(key, 'pub', numbers.prime.byteLength);
    }
    return toOutput(new Uint8Array(asBuffer(numbers.publicKey as Bytes)), encoding);
  }

  computeSecret(key: unknown, inputEncoding?: unknown, outputEncoding?: unknown): Buffer | string {
    const peer = toBytes(key, 'key', inputEncoding);
    const value = bytesToBigint(peer);
    if (value <= 1n) throw ERR_CRYPTO_PEER_KEY_SIZE('small');
    if (value >= bytesToBigint(this[kNumbers].prime) - 1n) throw ERR_CRYPTO_PEER_KEY_SIZE('large');
    return toOutput(raise(this[kNumbers], peer), outputEncoding);
  }

  getPrime(encoding?: unknown): Buffer | string {
    return toOutput(trimmed(this[kNumbers].prime), encoding);
  }

  getGenerator(encoding?: unknown): Buffer | string {
    return toOutput(trimmed(this[kNumbers].generator), encoding);
  }

  getPublicKey(encoding?: unknown): Buffer | string {
    return half(this[kNumbers].publicKey, 'public', encoding);
  }

  getPrivateKey(encoding?: unknown): Buffer | string {
    return half(this[kNumbers].privateKey, 'private', encoding);
  }
}

class Settable extends Group {
  setPublicKey(key: unknown, encoding?: unknown): this {
    this[kNumbers].publicKey = trimmed(toBytes(key, 'key', encoding));
    return this;
  }

  setPrivateKey(key: unknown, encoding?: unknown): this {
    this[kNumbers].privateKey = trimmed(toBytes(key, 'key', encoding));
    return this;
  }
}

function start(exchange: Group, prime: Bytes, generator: Bytes): void {
  const numbers = { prime: trimmed(prime), generator: trimmed(generator) };
  exchange[kNumbers] = numbers;
  // Checking means testing the prime, which takes long.
  defineLazy(exchange, 'verifyError', () => native.domainFaults(dhKey(numbers.prime, numbers.generator)));
}

function toGenerator(given: unknown, encoding: unknown): bigint {
  if (typeof given === 'number') checkInt32(given, 'generator');
  else if (typeof given !== 'string' && !isBytes(given))
    throw ERR_INVALID_ARG_TYPE('generator', ['number', 'string', ...BYTE_TYPES], given);
  const generator = typeof given === 'number' ? BigInt(given) : bytesToBigint(toBytes(given, 'generator', encoding));
  if (generator < 2n) throw nativeError('ERR_OSSL_DH_BAD_GENERATOR', 'bad generator');
  return generator;
}

export const DiffieHellman = callableClass(function DiffieHellman(
  this: Settable,
  sizeOrKey: unknown,
  ...rest: unknown[]
): unknown {
  if (!(this instanceof DiffieHellman)) return Reflect.construct(DiffieHellman, [sizeOrKey, ...rest]);
  if (typeof sizeOrKey === 'number') checkInt32(sizeOrKey, 'sizeOrKey');
  else if (typeof sizeOrKey !== 'string' && !isBytes(sizeOrKey))
    throw ERR_INVALID_ARG_TYPE('sizeOrKey', ['number', 'string', ...BYTE_TYPES], sizeOrKey);
  const hasEncoding = !rest[0] || rest[0] === 'buffer' || isEncoding(rest[0]);
  const [keyEncoding, given, generatorEncoding] = hasEncoding ? rest : [undefined, ...rest];
  const generator = toGenerator(given || 2, generatorEncoding);

  if (typeof sizeOrKey !== 'number')
    return start(this, toBytes(sizeOrKey, 'key', keyEncoding), bigintToBytes(generator));
  const domain = native.generateDomain({ algorithm: 'dh', bits: Math.max(sizeOrKey, 0), generator: Number(generator) });
  start(this, native.keyNumber(domain, 'p', 0) as Bytes, bigintToBytes(generator));
}, Settable);

export const DiffieHellmanGroup = callableClass(function DiffieHellmanGroup(this: Group, name: unknown): unknown {
  if (!(this instanceof DiffieHellmanGroup)) return Reflect.construct(DiffieHellmanGroup, [name]);
  checkString(name, 'name');
  start(this, native.modpPrime(name), Uint8Array.of(2));
}, Group);

export function createDiffieHellman(sizeOrKey: unknown, ...rest: unknown[]): Settable {
  return new DiffieHellman(sizeOrKey, ...rest);
}

export function createDiffieHellmanGroup(name: unknown): Group {
  return new DiffieHellmanGroup(name);
}

export const getDiffieHellman = createDiffieHellmanGroup;
