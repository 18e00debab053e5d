// Every method reaches native code, which copies its input, before its first `await`.

import { exposeInterface } from '../../../core/classes/web-interface';
import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_THIS } from '../../../core/errors/common';
import type { Bytes } from '../../../native/common';
import { decapsulate, encapsulate } from '../../../native/crypto-asymmetric';

import { asBuffer, type Fields, toBytes, toOutput } from '../data';
import type { CryptoKey } from './crypto-key';
import { dataError, invalidAccess, missingArguments, notSupported, operationFailed } from './errors';
import { bufferSource, cryptoKey, identifier, jsonWebKey, keyFormat, keyUsages, text, unsignedLong } from './idl';
import { exportKey, generateKey, importKey, publicKeyOf } from './keys';
import { normalize } from './registry';
import { handleOf } from './signing';
import { secretScheme, supports } from './supports';
import type { Converter, Definition, KeySlots, Params } from './types';

type Converters<T extends unknown[]> = { [I in keyof T]: Converter<T[I]> };
const ORDINALS = ['1st', '2nd', '3rd', '4th', '5th', '6th', '7th'];

const placesByMethod = new Map<string, string[]>();

/** How an error's message names each argument of a method. */
function placesIn(method: string): string[] {
  let places = placesByMethod.get(method);
  if (!places) {
    places = ORDINALS.map((ordinal) => `Failed to execute '${method}' on 'SubtleCrypto': ${ordinal} argument`);
    placesByMethod.set(method, places);
  }
  return places;
}

function convert<T extends unknown[]>(method: string, args: unknown[], converters: Converters<T>): T {
  const count = converters.length;
  if (args.length < count)
    throw missingArguments(
      `Failed to execute '${method}' on 'SubtleCrypto': ${count} argument${count > 1 ? 's' : ''} required, but only ${args.length} present.`,
    );
  const places = placesIn(method);
  return converters.map((converter: Converter, index) => converter(args[index], places[index])) as T;
}

function read<T extends unknown[]>(
  receiver: unknown,
  method: string,
  args: unknown[],
  ...converters: Converters<T>
): T {
  if (receiver !== subtle) throw ERR_INVALID_THIS('SubtleCrypto');
  return convert<T>(method, args, converters);
}

/** Runs an algorithm's own step, whose failures all become an OperationError. */
async function perform<T>(params: Params, step: (definition: Required<Definition>) => Promise<T>): Promise<T> {
  try {
    return await step(params.definition as Required<Definition>);
  } catch (cause) {
    throw operationFailed(cause);
  }
}

function checkKey(
  params: Params,
  key: KeySlots,
  usage: string,
  message = 'The requested operation is not valid for the provided key',
): void {
  if (key.algorithm.name !== params.name || !key.usages.includes(usage)) throw invalidAccess(message);
}

function crypt(usage: 'encrypt' | 'decrypt', [algorithm, key, data]: [unknown, KeySlots, Bytes]): Promise<ArrayBuffer> {
  const params = normalize(algorithm, 'encrypt');
  if (params.name === 'AES-KW') throw notSupported('Unrecognized algorithm name');
  checkKey(params, key, usage);
  return perform(params, (definition) => definition.crypt(params, key, data, usage === 'encrypt'));
}

function derive(params: Params, key: KeySlots, usage: string, length: number | null): Promise<ArrayBuffer> {
  if (!key.usages.includes(usage)) throw invalidAccess(`baseKey does not have ${usage} usage`);
  checkKey(params, key, usage, 'Key algorithm mismatch');
  params.definition.checkDerivedLength?.(length);
  return perform(params, (definition) => definition.deriveBits(params, key, length));
}

function capsuleParams(algorithm: unknown, key: KeySlots, usage: string): Params {
  const params = normalize(algorithm, 'encapsulate');
  if (key.algorithm.name !== params.name) throw invalidAccess('key algorithm mismatch');
  checkKey(params, key, usage, `${usage.slice(0, 2)}capsulationKey does not have ${usage} usage`);
  return params;
}

/** Imports bytes that the script never sees, and wipes them. */
function adopt(format: string, secret: ArrayBuffer, params: Params, extractable: boolean, usages: string[]): CryptoKey {
  try {
    return importKey(format, format === 'jwk' ? parseJwk(secret) : secret, params, extractable, usages);
  } finally {
    new Uint8Array(secret).fill(0);
  }
}

function parseJwk(json: ArrayBuffer): Fields {
  try {
    return jsonWebKey(JSON.parse(toOutput(json, 'utf8') as string), 'The unwrapped key');
  } catch (cause) {
    throw dataError('Invalid wrapped JWK key', cause);
  }
}

/** The last arguments of a method that makes a key: its algorithm, whether it is extractable, and its usages. */
const NEW_KEY = [identifier, Boolean, keyUsages] as const;

export class SubtleCrypto {
  constructor() {
    throw ERR_ILLEGAL_CONSTRUCTOR();
  }

  static supports(this: unknown, ...args: unknown[]): boolean {
    // biome-ignore lint/complexity/noThisInStatic: it is the receiver that is checked
    if (this !== SubtleCrypto) throw ERR_INVALID_THIS('SubtleCrypto constructor');
    return supports(...convert<[string, unknown]>('supports', args, [text, identifier]), args[2]);
  }

  async encrypt(...args: unknown[]): Promise<ArrayBuffer> {
    return await crypt('encrypt', read(this, 'encrypt', args, identifier, cryptoKey, bufferSource));
  }

  async decrypt(...args: unknown[]): Promise<ArrayBuffer> {
    return await crypt('decrypt', read(this, 'decrypt', args, identifier, cryptoKey, bufferSource));
  }

  async sign(...args: unknown[]): Promise<ArrayBuffer> {
    const [algorithm, key, data] = read(this, 'sign', args, identifier, cryptoKey, bufferSource);
    const params = normalize(algorithm, 'sign');
    checkKey(params, key, 'sign', 'Unable to use this key to sign');
    return await perform(params, (definition) => definition.sign(params, key, data));
  }

  async verify(...args: unknown[]): Promise<boolean> {
    const [algorithm, key, signature, data] = read(
      this,
      'verify',
      args,
      identifier,
      cryptoKey,
      bufferSource,
      bufferSource,
    );
    const params = normalize(algorithm, 'sign');
    checkKey(params, key, 'verify', 'Unable to use this key to verify');
    return await perform(params, (definition) => definition.verify(params, key, data, signature));
  }

  async digest(...args: unknown[]): Promise<ArrayBuffer> {
    const [algorithm, data] = read(this, 'digest', args, identifier, bufferSource);
    const params = normalize(algorithm, 'digest');
    return await perform(params, (definition) => definition.digest(params, data));
  }

  async generateKey(...args: unknown[]): Promise<object> {
    const [algorithm, extractable, usages] = read(this, 'generateKey', args, ...NEW_KEY);
    return generateKey(normalize(algorithm, 'generateKey'), extractable, usages);
  }

  async deriveKey(...args: unknown[]): Promise<CryptoKey> {
    const [algorithm, key, type, extractable, usages] = read(
      this,
      'deriveKey',
      args,
      identifier,
      cryptoKey,
      ...NEW_KEY,
    );
    const params = normalize(algorithm, 'deriveBits');
    const importParams = normalize(type, 'importKey');
    const lengthParams = normalize(type, 'getKeyLength');
    const secret = await derive(params, key, 'deriveKey', secretScheme(lengthParams).length(lengthParams));
    return adopt('raw-secret', secret, importParams, extractable, usages);
  }

  async deriveBits(...args: unknown[]): Promise<ArrayBuffer> {
    const [algorithm, key] = read(this, 'deriveBits', args, identifier, cryptoKey);
    const length = args[2] == null ? null : unsignedLong(args[2], placesIn('deriveBits')[2]);
    return await derive(normalize(algorithm, 'deriveBits'), key, 'deriveBits', length);
  }

  async importKey(...args: unknown[]): Promise<CryptoKey> {
    const keyData: Converter<Bytes | Fields> = args[0] === 'jwk' ? jsonWebKey : bufferSource;
    const [format, data, algorithm, extractable, usages] = read(
      this,
      'importKey',
      args,
      keyFormat,
      keyData,
      ...NEW_KEY,
    );
    return importKey(format, data, normalize(algorithm, 'importKey'), extractable, usages);
  }

  async exportKey(...args: unknown[]): Promise<object> {
    return exportKey(...read(this, 'exportKey', args, keyFormat, cryptoKey));
  }

  async wrapKey(...args: unknown[]): Promise<ArrayBuffer> {
    const [format, key, wrappingKey, algorithm] = read(
      this,
      'wrapKey',
      args,
      keyFormat,
      cryptoKey,
      cryptoKey,
      identifier,
    );
    const params = normalize(algorithm, 'encrypt');
    checkKey(params, wrappingKey, 'wrapKey');
    let data = exportKey(format, key) as Bytes;
    if (format === 'jwk') {
      // AES-KW takes only whole 8-byte blocks, and JSON may end in spaces.
      const json = JSON.stringify(data);
      data = toBytes(params.name === 'AES-KW' ? json.padEnd(Math.ceil(json.length / 8) * 8) : json, 'key');
    }
    const wrapped = perform(params, (definition) => definition.crypt(params, wrappingKey, data, true));
    asBuffer(data).fill(0);
    return wrapped;
  }

  async unwrapKey(...args: unknown[]): Promise<CryptoKey> {
    const [format, wrapped, key, algorithm, type, extractable, usages] = read(
      this,
      'unwrapKey',
      args,
      keyFormat,
      bufferSource,
      cryptoKey,
      identifier,
      ...NEW_KEY,
    );
    const params = normalize(algorithm, 'encrypt');
    const importParams = normalize(type, 'importKey');
    checkKey(params, key, 'unwrapKey');
    const secret = await perform(params, (definition) => definition.crypt(params, key, wrapped, false));
    return adopt(format, secret, importParams, extractable, usages);
  }

  async getPublicKey(...args: unknown[]): Promise<CryptoKey> {
    return publicKeyOf(...read(this, 'getPublicKey', args, cryptoKey, keyUsages));
  }

  async encapsulateBits(...args: unknown[]): Promise<object> {
    const [algorithm, key] = read(this, 'encapsulateBits', args, identifier, cryptoKey);
    const [sharedKey, ciphertext] = await perform(capsuleParams(algorithm, key, 'encapsulateBits'), () =>
      encapsulate(handleOf(key)),
    );
    return { sharedKey, ciphertext };
  }

  async encapsulateKey(...args: unknown[]): Promise<object> {
    const [algorithm, key, type, extractable, usages] = read(
      this,
      'encapsulateKey',
      args,
      identifier,
      cryptoKey,
      ...NEW_KEY,
    );
    const importParams = normalize(type, 'importKey');
    const [secret, ciphertext] = await perform(capsuleParams(algorithm, key, 'encapsulateKey'), () =>
      encapsulate(handleOf(key)),
    );
    return { ciphertext, sharedKey: adopt('raw-secret', secret, importParams, extractable, usages) };
  }

  async decapsulateBits(...args: unknown[]): Promise<ArrayBuffer> {
    const [algorithm, key, ciphertext] = read(this, 'decapsulateBits', args, identifier, cryptoKey, bufferSource);
    return await perform(capsuleParams(algorithm, key, 'decapsulateBits'), () =>
      decapsulate(handleOf(key), ciphertext),
    );
  }

  async decapsulateKey(...args: unknown[]): Promise<CryptoKey> {
    const [algorithm, key, ciphertext, type, extractable, usages] = read(
      this,
      'decapsulateKey',
      args,
      identifier,
      cryptoKey,
      bufferSource,
      ...NEW_KEY,
    );
    const importParams = normalize(type, 'importKey');
    const secret = await perform(capsuleParams(algorithm, key, 'decapsulateKey'), () =>
      decapsulate(handleOf(key), ciphertext),
    );
    return adopt('raw-secret', secret, importParams, extractable, usages);
  }
}
exposeInterface(SubtleCrypto, 'SubtleCrypto');

export const subtle: SubtleCrypto = Object.create(SubtleCrypto.prototype);
