import { allocateUnpooled, FastBuffer, fromStringUnpooled } from '../../core/buffer/allocate';
import { type Encoding, normalizeEncoding } from '../../core/buffer/encoding';
import { StringDecoder } from '../../core/buffer/string-decoder';
import { callableClass } from '../../core/classes/callable';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_UNKNOWN_ENCODING } from '../../core/errors/common';
import { checkInt32, checkObject, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { write } from '../../native/buffer';
import * as native from '../../native/crypto-cipher';
import type { TransformCallback } from '../../streams/node/transform';
import { asBuffer, type Fields, inputEncoding, toBytes, toBytesOrText } from './data';
import { ERR_CRYPTO_INVALID_STATE } from './errors';
import { toSecret } from './key-material';
import { kStreamOptions, LazyTransform, relay } from './lazy-stream';

const kCipher = Symbol('kCipher');
const kDecoder = Symbol('kDecoder');

// Small text and small results pass through these, since giving each its own memory costs more than the cipher.
const SCRATCH_SIZE = 4096;
const scratch = lazy(() => new FastBuffer(SCRATCH_SIZE));
const textScratch = lazy(() => new ArrayBuffer(SCRATCH_SIZE));

function encodeText(text: string, encoding: Encoding): Uint8Array {
  if (text.length * 3 > SCRATCH_SIZE) return fromStringUnpooled(text, encoding);
  return new Uint8Array(textScratch(), 0, write(textScratch(), 0, SCRATCH_SIZE, text, encoding));
}

function roomFor(cipher: native.Cipher, inputSize: number): Buffer {
  const size = native.outputBound(cipher, inputSize);
  return size <= SCRATCH_SIZE ? scratch() : allocateUnpooled(size);
}

/** The result's memory holds nothing else. */
function takeOutput(room: Buffer, size: number): Buffer {
  if (size === room.length && room !== scratch()) return room;
  const written = new Uint8Array(room.buffer, 0, size);
  const output = allocateUnpooled(size);
  output.set(written);
  written.fill(0);
  return output;
}

function lengthOption(options: Fields | undefined, name: string): number | undefined {
  const value = options?.[name];
  if (value == null) return undefined;
  if (typeof value !== 'number' || value >>> 0 !== value) throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
  return value;
}

function refuse(operation: string): never {
  throw ERR_CRYPTO_INVALID_STATE(`Invalid state for operation ${operation}`);
}

function decoderOf(cipher: Base, name: unknown): InstanceType<typeof StringDecoder> | undefined {
  if (!name || name === 'buffer') return undefined;
  const encoding = normalizeEncoding(name);
  if (!encoding) throw ERR_UNKNOWN_ENCODING(name);
  cipher[kDecoder] ??= { encoding, decoder: new StringDecoder(encoding) };
  if (cipher[kDecoder].encoding !== encoding)
    throw ERR_INVALID_ARG_VALUE('outputEncoding', name, `cannot be changed from '${cipher[kDecoder].encoding}'`);
  return cipher[kDecoder].decoder;
}

class Base extends LazyTransform {
  declare [kCipher]: native.Cipher;
  declare [kDecoder]: { encoding: string; decoder: InstanceType<typeof StringDecoder> } | undefined;

  update(data: string | ArrayBufferView, encoding?: unknown, outputEncoding?: unknown): Buffer | string {
    const textEncoding = inputEncoding(data, encoding);
    const decoder = decoderOf(this, outputEncoding);
    const input = typeof data === 'string' ? encodeText(data, textEncoding) : data;
    const room = roomFor(this[kCipher], input.byteLength);
    const output = takeOutput(room, native.update(this[kCipher], input, room));
    if (input !== data) (input as Uint8Array).fill(0);
    return decoder ? decoder.write(output) : output;
  }

  final(outputEncoding?: unknown): Buffer | string {
    const output = takeOutput(scratch(), native.finish(this[kCipher], scratch()));
    const decoder = decoderOf(this, outputEncoding);
    return decoder ? decoder.end(output) : output;
  }

  setAutoPadding(autoPadding?: unknown): this {
    if (!native.setPadding(this[kCipher], autoPadding === undefined || Boolean(autoPadding))) refuse('setAutoPadding');
    return this;
  }

  setAAD(data: unknown, options?: Fields): this {
    const plaintextLength = lengthOption(options, 'plaintextLength');
    if (!native.addAssociatedData(this[kCipher], toBytes(data, 'aadbuf', options?.encoding), plaintextLength))
      refuse('setAAD');
    return this;
  }

  override _transform(chunk: unknown, encoding: string, callback: TransformCallback): void {
    relay(() => Base.prototype.update.call(this, chunk as string, encoding), callback);
  }

  override _flush(callback: TransformCallback): void {
    relay(() => Base.prototype.final.call(this), callback);
  }
}

class Encrypting extends Base {
  getAuthTag(): Buffer {
    return asBuffer(native.tag(this[kCipher]) ?? refuse('getAuthTag'));
  }
}

class Decrypting extends Base {
  setAuthTag(tag: unknown, encoding?: unknown): this {
    if (!native.setTag(this[kCipher], toBytes(tag, 'buffer', encoding))) refuse('setAuthTag');
    return this;
  }
}

type Arguments = [algorithm: unknown, key: unknown, iv: unknown, options?: Fields];

function start(cipher: Base, encrypting: boolean, [algorithm, key, iv, options]: Arguments): void {
  checkString(algorithm, 'cipher');
  const secret = toSecret(key, options?.encoding);
  const nonce = iv === null ? '' : toBytesOrText(iv, 'iv');
  const tagLength = lengthOption(options, 'authTagLength');
  if (tagLength !== undefined) checkInt32(tagLength, 'options.authTagLength');
  cipher[kStreamOptions] = options;
  cipher[kCipher] = native.create(algorithm, encrypting, secret, nonce, tagLength);
  cipher[kDecoder] = undefined;
}

export const Cipheriv = callableClass(function Cipheriv(this: Encrypting, ...args: Arguments): unknown {
  if (!(this instanceof Cipheriv)) return Reflect.construct(Cipheriv, args);
  start(this, true, args);
}, Encrypting);

export const Decipheriv = callableClass(function Decipheriv(this: Decrypting, ...args: Arguments): unknown {
  if (!(this instanceof Decipheriv)) return Reflect.construct(Decipheriv, args);
  start(this, false, args);
}, Decrypting);

export function createCipheriv(...args: Arguments): Encrypting {
  return new Cipheriv(...args);
}

export function createDecipheriv(...args: Arguments): Decrypting {
  return new Decipheriv(...args);
}

export function getCipherInfo(nameOrNid: unknown, options: unknown = {}): object | undefined {
  if (typeof nameOrNid === 'number') checkInt32(nameOrNid, 'nameOrNid');
  else if (typeof nameOrNid !== 'string') throw ERR_INVALID_ARG_TYPE('nameOrNid', ['string', 'number'], nameOrNid);
  checkObject(options, 'options');
  const { keyLength, ivLength } = options as Fields;
  if (keyLength !== undefined) checkInt32(keyLength, 'options.keyLength');
  if (ivLength !== undefined) checkInt32(ivLength, 'options.ivLength');
  const info = native.describe(nameOrNid, keyLength, ivLength);
  return info && { __proto__: null, ...info };
}
