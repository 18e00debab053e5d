import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkFunction, checkString } from '../../core/errors/validate';
import type { Bytes } from '../../native/common';
import * as native from '../../native/crypto-asymmetric';
import { RSA_PKCS1_PSS_PADDING, RSA_PSS_SALTLEN_MAX_SIGN } from '../../native/crypto-constants';

import type { Callback, WritableOptions } from '../../streams/node/types';
import { Writable } from '../../streams/node/writable';
import { asBuffer, converting, type Fields, isBytes, toBytes, toBytesOrText, toOutput, VIEW_TYPES } from './data';
import { ERR_CRYPTO_INVALID_STATE } from './errors';
import { createHash, findDigest } from './hash';
import { toKey } from './key-encoding';
import { ERR_CRYPTO_CONTEXT_TOO_LONG, ERR_CRYPTO_SIGN_KEY_REQUIRED } from './key-errors';

function integerOption(value: unknown, name: string): number | undefined {
  if (value === undefined || (typeof value === 'number' && (value | 0) === value)) return value;
  throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
}

function contextOption(context: unknown): Bytes | undefined {
  if (context === undefined) return undefined;
  if (!isBytes(context)) throw ERR_INVALID_ARG_TYPE('options.context', VIEW_TYPES, context);
  if (context.byteLength > 255) throw ERR_CRYPTO_CONTEXT_TOO_LONG();
  return context;
}

/** The options ride on the key argument. */
function settingsOf(
  key: unknown,
  digest: string | undefined,
  prehashed: boolean,
  signing: boolean,
): native.SignatureSettings {
  const options = (typeof key === 'object' && key !== null ? key : {}) as Fields;
  const padding = integerOption(options.padding, 'padding');
  let saltLength = integerOption(options.saltLength, 'saltLength');
  if (signing && padding === RSA_PKCS1_PSS_PADDING) saltLength ??= RSA_PSS_SALTLEN_MAX_SIGN;
  const { dsaEncoding = 'der' } = options;
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363')
    throw ERR_INVALID_ARG_VALUE('options.dsaEncoding', dsaEncoding);
  return {
    digest,
    prehashed,
    p1363: dsaEncoding !== 'der',
    padding,
    saltLength,
    context: contextOption(options.context),
  };
}

function digestName(algorithm: unknown): string {
  checkString(algorithm, 'algorithm');
  return findDigest(algorithm.toLowerCase() === 'dss1' ? 'sha1' : algorithm).name;
}

export function sign(algorithm: unknown, data: unknown, key: unknown, callback?: unknown): Buffer | undefined {
  if (algorithm != null) checkString(algorithm, 'algorithm');
  if (callback !== undefined) checkFunction(callback, 'callback');
  const message = toBytesOrText(data, 'data');
  if (!key) throw ERR_CRYPTO_SIGN_KEY_REQUIRED();
  const settings = settingsOf(key, algorithm == null ? undefined : digestName(algorithm), false, true);
  const handle = toKey(key, 'private');
  if (callback === undefined) return asBuffer(native.signSync(handle, settings, message));
  native.sign(handle, settings, message, converting(callback, asBuffer));
}

export function verify(
  algorithm: unknown,
  data: unknown,
  key: unknown,
  signature: unknown,
  callback?: unknown,
): boolean | undefined {
  if (algorithm != null) checkString(algorithm, 'algorithm');
  if (callback !== undefined) checkFunction(callback, 'callback');
  const message = toBytesOrText(data, 'data');
  const settings = settingsOf(key, algorithm == null ? undefined : digestName(algorithm), false, false);
  if (!isBytes(signature)) throw ERR_INVALID_ARG_TYPE('signature', VIEW_TYPES, signature);
  const handle = toKey(key, 'public');
  if (callback === undefined) return native.verifySync(handle, settings, message, signature);
  native.verify(handle, settings, message, signature, converting(callback, Boolean));
}

const kAlgorithm = Symbol('kAlgorithm');
const kHash = Symbol('kHash');

/** Hashes what is written to it, for a signature to be made or checked at the end. */
class Hashing extends Writable {
  declare [kAlgorithm]: string;
  declare [kHash]: ReturnType<typeof createHash> | undefined;

  update(data: string | ArrayBufferView, encoding?: unknown): this {
    runningHash(this).update(data, encoding);
    return this;
  }

  override _write(chunk: unknown, encoding: string, callback: Callback): void {
    this.update(chunk as Buffer, encoding);
    callback();
  }
}

function start(stream: Hashing, algorithm: unknown, options: WritableOptions | undefined): void {
  stream[kAlgorithm] = digestName(algorithm);
  stream[kHash] = createHash(stream[kAlgorithm]);
  Writable.call(stream, options);
}

function runningHash(stream: Hashing): ReturnType<typeof createHash> {
  const hash = stream[kHash];
  if (!hash) throw ERR_CRYPTO_INVALID_STATE('Not initialised');
  return hash;
}

function finish(stream: Hashing): Buffer {
  const hash = runningHash(stream);
  stream[kHash] = undefined;
  return hash.digest() as Buffer;
}

class SignMembers extends Hashing {
  sign(key: unknown, encoding?: unknown): Buffer | string {
    if (!key) throw ERR_CRYPTO_SIGN_KEY_REQUIRED();
    const settings = settingsOf(key, this[kAlgorithm], true, true);
    return toOutput(native.signSync(toKey(key, 'private'), settings, finish(this)), encoding);
  }
}

class VerifyMembers extends Hashing {
  verify(key: unknown, signature: unknown, encoding?: unknown): boolean {
    const settings = settingsOf(key, this[kAlgorithm], true, false);
    const handle = toKey(key, 'public');
    const bytes = toBytes(signature, 'signature', encoding);
    return native.verifySync(handle, settings, finish(this), bytes);
  }
}

export const Sign = callableClass(function Sign(
  this: SignMembers,
  algorithm: unknown,
  options?: WritableOptions,
): unknown {
  if (!(this instanceof Sign)) return Reflect.construct(Sign, [algorithm, options]);
  start(this, algorithm, options);
}, SignMembers);

export const Verify = callableClass(function Verify(
  this: VerifyMembers,
  algorithm: unknown,
  options?: WritableOptions,
): unknown {
  if (!(this instanceof Verify)) return Reflect.construct(Verify, [algorithm, options]);
  start(this, algorithm, options);
}, VerifyMembers);

export function createSign(algorithm: unknown, options?: WritableOptions): SignMembers {
  return new Sign(algorithm, options);
}

export function createVerify(algorithm: unknown, options?: WritableOptions): VerifyMembers {
  return new Verify(algorithm, options);
}
