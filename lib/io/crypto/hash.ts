// Making a native object costs more than hashing a small message. So a finished one is kept as its
// algorithm's spare, and the usual createHash().update().digest() allocates nothing native.

import { allocateUnpooled, FastBuffer, LARGEST_INLINE } from '../../core/buffer/allocate';
import { Encoding, findEncoding } from '../../core/buffer/encoding';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkObject, checkString, checkUint32 } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { deprecate } from '../../core/util/deprecate';
import * as native from '../../native/crypto-digest';
import type { TransformCallback } from '../../streams/node/transform';
import { type Fields, inputEncoding, toOutput, VIEW_TYPES } from './data';
import { ERR_CRYPTO_HASH_FINALIZED, ERR_CRYPTO_INVALID_DIGEST, ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH } from './errors';
import { toSecret } from './key-material';
import { kStreamOptions, LazyTransform, relay } from './lazy-stream';

interface Digest {
  name: string;
  size: number;
  extendable: boolean;
  spareHash: native.Hash | undefined;
  spareMac: native.Mac | undefined;
}

// Names are not case-sensitive, so there is no end to their spellings.
const MAX_SPELLINGS = 256;
const digests = new Map<string, Digest>();

export function findDigest(name: string): Digest {
  let digest = digests.get(name);
  if (digest) return digest;
  const spareHash = native.createHash(name);
  digest = {
    name,
    size: native.hashSize(spareHash),
    extendable: native.isExtendable(spareHash),
    spareHash,
    spareMac: undefined,
  };
  if (digests.size === MAX_SPELLINGS) digests.clear();
  digests.set(name, digest);
  return digest;
}

export function isDigest(name: string): boolean {
  try {
    return Boolean(findDigest(name));
  } catch {
    return false;
  }
}

function takeHash(digest: Digest): native.Hash {
  const spare = digest.spareHash;
  digest.spareHash = undefined;
  return spare ?? native.createHash(digest.name);
}

const scratch = lazy(() => new Uint8Array(new ArrayBuffer(LARGEST_INLINE)));

/** Native code could write to a small Buffer only after V8 had given it an ArrayBuffer, which is slow. */
function finishAsBuffer<T>(
  finish: (running: T, into: Uint8Array, length: number) => void,
  running: T,
  length: number,
): Buffer {
  const result = allocateUnpooled(length);
  const room = length > LARGEST_INLINE ? result : scratch();
  finish(running, room, length);
  if (room === result) return result;
  for (let i = 0; i < length; i++) {
    result[i] = room[i];
    room[i] = 0;
  }
  return result;
}

function finishHash(
  digest: Digest,
  running: native.Hash,
  length: number,
  encoding: Encoding | undefined,
): Buffer | string {
  const result =
    encoding === undefined
      ? finishAsBuffer(native.finishHash, running, length)
      : native.finishHashAsText(running, length, encoding);
  digest.spareHash = running;
  return result;
}

const warnOfDefaultLength = deprecate(
  () => {},
  'Creating SHAKE128/256 digests without an explicit options.outputLength is deprecated.',
  'DEP0198',
);

function outputLength(digest: Digest, given: unknown, name: string): number {
  if (given === undefined) {
    if (digest.extendable) warnOfDefaultLength();
    return digest.size;
  }
  checkUint32(given, name);
  if (given !== digest.size && !digest.extendable) throw ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH(given, digest.name);
  return given;
}

/** An unknown encoding gives a Buffer. */
function outputEncoding(name: unknown): Encoding | undefined {
  return name === undefined ? undefined : findEncoding(name);
}

const kDigest = Symbol('kDigest');
const kRunning = Symbol('kRunning');
const kLength = Symbol('kLength');
const kResult = Symbol('kResult');

class HashMembers extends LazyTransform {
  declare [kDigest]: Digest;
  /** Undefined once it has finished. */
  declare [kRunning]: native.Hash | undefined;
  declare [kLength]: number;
  /** What the stream gave, which digest() can give once more. */
  declare [kResult]: Buffer | undefined;

  copy(options?: Fields): HashMembers {
    const running = this[kRunning];
    if (!running) throw ERR_CRYPTO_HASH_FINALIZED();
    return new Hash(this, options);
  }

  update(data: string | ArrayBufferView, encoding?: unknown): this {
    const running = this[kRunning];
    if (!running) throw ERR_CRYPTO_HASH_FINALIZED();
    native.updateHash(running, data, inputEncoding(data, encoding));
    return this;
  }

  digest(encodingName?: unknown): Buffer | string {
    const encoding = outputEncoding(encodingName);
    const running = this[kRunning];
    this[kRunning] = undefined;
    if (running) return finishHash(this[kDigest], running, this[kLength], encoding);
    const streamed = this[kResult];
    if (!streamed) throw ERR_CRYPTO_HASH_FINALIZED();
    this[kResult] = undefined;
    return toOutput(streamed, encoding === undefined ? undefined : encodingName);
  }

  override _transform(chunk: unknown, encoding: string, callback: TransformCallback): void {
    relay(() => void HashMembers.prototype.update.call(this, chunk as string, encoding), callback);
  }

  override _flush(callback: TransformCallback): void {
    if (this[kRunning]) {
      const result = HashMembers.prototype.digest.call(this) as Buffer;
      this[kResult] = new FastBuffer(result);
      this.push(result);
    }
    callback();
  }
}

function supportedDigest(algorithm: unknown): Digest {
  checkString(algorithm, 'algorithm');
  try {
    return findDigest(algorithm);
  } catch (error) {
    const isUnknown = (error as { code?: string }).code === 'ERR_CRYPTO_INVALID_DIGEST';
    throw isUnknown ? new Error('Digest method not supported') : error;
  }
}

export const Hash = callableClass(function Hash(this: HashMembers, algorithm: unknown, options?: Fields): unknown {
  if (!(this instanceof Hash)) return Reflect.construct(Hash, [algorithm, options]);
  const original = typeof algorithm === 'object' && algorithm instanceof Hash ? (algorithm as HashMembers) : undefined;
  const digest = original ? original[kDigest] : supportedDigest(algorithm);
  this[kStreamOptions] = options;
  this[kDigest] = digest;
  this[kLength] = outputLength(digest, options?.outputLength, 'options.outputLength');
  this[kRunning] = original ? native.copyHash(original[kRunning] as native.Hash) : takeHash(digest);
  this[kResult] = undefined;
}, HashMembers);

class HmacMembers extends LazyTransform {
  declare [kDigest]: Digest;
  declare [kRunning]: native.Mac | undefined;

  update(data: string | ArrayBufferView, encoding?: unknown): this {
    const running = this[kRunning];
    if (!running) throw ERR_CRYPTO_HASH_FINALIZED();
    native.updateMac(running, data, inputEncoding(data, encoding));
    return this;
  }

  /** A second call gives an empty result. */
  digest(encodingName?: unknown): Buffer | string {
    const encoding = outputEncoding(encodingName);
    const running = this[kRunning];
    if (!running) return encoding === undefined ? new FastBuffer(0) : '';
    this[kRunning] = undefined;
    const digest = this[kDigest];
    const result =
      encoding === undefined
        ? finishAsBuffer(native.finishMac, running, digest.size)
        : native.finishMacAsText(running, digest.size, encoding);
    digest.spareMac = running;
    return result;
  }

  override _transform(chunk: unknown, encoding: string, callback: TransformCallback): void {
    relay(() => void HmacMembers.prototype.update.call(this, chunk as string, encoding), callback);
  }

  override _flush(callback: TransformCallback): void {
    callback(null, HmacMembers.prototype.digest.call(this));
  }
}

export const Hmac = callableClass(function Hmac(
  this: HmacMembers,
  hmac: unknown,
  key: unknown,
  options?: Fields,
): unknown {
  if (!(this instanceof Hmac)) return Reflect.construct(Hmac, [hmac, key, options]);
  checkString(hmac, 'hmac');
  const secret = toSecret(key, options?.encoding);
  const digest = findDigest(hmac === 'dss1' ? 'sha1' : hmac);
  if (digest.extendable) throw ERR_CRYPTO_INVALID_DIGEST(hmac);
  const running = digest.spareMac ?? native.createMac({ algorithm: 'HMAC', digest: digest.name });
  digest.spareMac = undefined;
  native.startMac(running, secret);
  this[kStreamOptions] = options;
  this[kDigest] = digest;
  this[kRunning] = running;
}, HmacMembers);

export function createHash(algorithm: unknown, options?: Fields): HashMembers {
  return new Hash(algorithm, options);
}

export function createHmac(hmac: unknown, key: unknown, options?: Fields): HmacMembers {
  return new Hmac(hmac, key, options);
}

export function hash(algorithm: unknown, input: unknown, options?: unknown): Buffer | string {
  checkString(algorithm, 'algorithm');
  if (typeof input !== 'string' && !ArrayBuffer.isView(input))
    throw ERR_INVALID_ARG_TYPE('input', [...VIEW_TYPES, 'string'], input);
  let encodingName: unknown = options;
  let length: unknown;
  if (typeof options !== 'string' && options !== undefined) {
    checkObject(options, 'options');
    ({ outputEncoding: encodingName, outputLength: length } = options as Fields);
  }
  encodingName ??= 'hex';
  checkString(encodingName, 'outputEncoding');
  const encoding = findEncoding(encodingName);
  if (encoding === undefined && encodingName.toLowerCase() !== 'buffer')
    throw ERR_INVALID_ARG_VALUE('outputEncoding', encodingName);

  const digest = supportedDigest(algorithm);
  const size = outputLength(digest, length, 'outputLength');
  const running = takeHash(digest);
  native.updateHash(running, input, Encoding.Utf8);
  return finishHash(digest, running, size, encoding);
}
