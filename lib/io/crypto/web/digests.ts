// Hashes, and the message authentication codes that are built on them.

import { concat } from '../../../core/buffer/create';
import type { Bytes } from '../../../native/common';
import {
  equalInConstantTime,
  hash as hashOnce,
  hmac,
  mac,
  type SecretHandle,
  verifyHmac,
} from '../../../native/crypto-digest';
import { asBuffer, bigintToBytes } from '../data';
import type { SecretMaterial } from '../key-material';
import { dataError, missingMember, notSupported, operationError } from './errors';
import { bufferSource, unsignedLong } from './idl';
import { digestOf, hash, NAME_ONLY } from './registry';
import type { Definition, Dictionary, KeySlots, Params, SecretScheme } from './types';

/** `length` is what earlier drafts called `outputLength`. */
function withOutputLength(name: string, bytes: string[]): Dictionary {
  return {
    name,
    optional: {
      outputLength: unsignedLong,
      length: unsignedLong,
      ...Object.fromEntries(bytes.map((member) => [member, bufferSource])),
    },
    check(params) {
      params.outputLength ??= params.length;
      if (params.outputLength === undefined) throw missingMember(`'outputLength' is required in '${name}'.`);
      if (params.outputLength % 8 !== 0) throw notSupported(`Unsupported ${name} length`);
    },
  };
}

const CSHAKE_PARAMS = withOutputLength('CShakeParams', ['functionName', 'customization']);

/** left_encode() of NIST SP 800-185. */
function withLength(value: number): Uint8Array[] {
  const bytes = bigintToBytes(BigInt(value));
  return [Uint8Array.of(bytes.length), bytes];
}

/** NIST SP 800-185, section 3.3. OpenSSL has cSHAKE's sponge under the name of KMAC, which is built on it. */
function cShake(
  bits: number,
  { functionName, customization, outputLength = 0 }: Params,
  data: Bytes,
): Promise<ArrayBuffer> {
  const strings = [functionName, customization].map((bytes) => asBuffer(bytes ?? new ArrayBuffer(0)));
  if (strings.every(({ length }) => length === 0)) return hashOnce(`SHAKE${bits}`, data, outputLength / 8);
  const rate = 200 - bits / 4;
  const prefix = concat([...withLength(rate), ...strings.flatMap((bytes) => [...withLength(bytes.length * 8), bytes])]);
  const padding = new Uint8Array((rate - (prefix.length % rate)) % rate);
  return hashOnce(`KECCAK-KMAC-${bits}`, concat([prefix, padding, asBuffer(data)]), outputLength / 8);
}

function keyDictionaries(family: string, required: Dictionary['required']): Definition['dictionaries'] {
  const make = (name: string, zeroLength: (message: string) => Error): Dictionary => ({
    name,
    required,
    optional: { length: unsignedLong },
    check({ length }) {
      if (length === 0) throw zeroLength(`${name}.length cannot be 0`);
      if (length !== undefined && length % 8 !== 0) throw notSupported(`Unsupported ${name}.length`);
    },
  });
  const importKey = make(`${family}ImportParams`, dataError);
  return { generateKey: make(`${family}KeyGenParams`, operationError), importKey, getKeyLength: importKey };
}

function macKeys(
  formats: string[],
  defaultLength: (params: Params) => number,
  jwkAlg: SecretScheme['jwkAlg'],
): SecretScheme {
  return {
    kind: 'secret',
    usages: ['sign', 'verify'],
    formats,
    jwkUse: 'sig',
    jwkAlg,
    length: (params) => params.length ?? defaultLength(params),
    describe({ name, length, hash }, bits) {
      if (bits === 0) throw dataError('Zero-length key is not supported');
      if (length !== undefined && length !== bits) throw dataError('Invalid key length');
      return hash ? { name, length: bits, hash: { name: hash.name } } : { name, length: bits };
    },
  };
}

function secretOf(key: KeySlots): SecretHandle {
  return (key.material as SecretMaterial).handle;
}

function kmac({ name, outputLength = 0, customization }: Params, key: KeySlots, data: Bytes): Promise<ArrayBuffer> {
  return mac({ algorithm: name, length: outputLength / 8, customization }, secretOf(key), data);
}

async function verifyKmac(params: Params, key: KeySlots, data: Bytes, signature: Bytes): Promise<boolean> {
  const claimed = new Uint8Array(asBuffer(signature));
  return equalInConstantTime(await kmac(params, key, data), claimed);
}

const BLOCK_BITS: Record<string, number> = { 'SHA-1': 512, 'SHA-256': 512, 'SHA-384': 1024, 'SHA-512': 1024 };

function blockBits({ hash }: Params): number {
  if (!BLOCK_BITS[hash.name]) throw notSupported(`Explicit algorithm length member is required for ${hash.name}`);
  return BLOCK_BITS[hash.name];
}

/** The digits of a hash that JOSE has names for. */
export function joseBits({ hash }: { hash?: { name: string } }): string | undefined {
  return /^SHA-(\d+)$/.exec(hash?.name ?? '')?.[1];
}

export const definitions: Definition[] = [
  ...['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512', 'SHA3-256', 'SHA3-384', 'SHA3-512'].map((name) => ({
    name,
    dictionaries: { digest: NAME_ONLY },
    digestName: name,
    digest: (_: Params, data: Bytes) => hashOnce(name, data, undefined),
  })),
  ...[128, 256].map((bits) => ({
    name: `cSHAKE${bits}`,
    dictionaries: { digest: CSHAKE_PARAMS },
    digest: (params: Params, data: Bytes) => cShake(bits, params, data),
  })),
  {
    name: 'HMAC',
    dictionaries: { ...keyDictionaries('Hmac', { hash }), sign: NAME_ONLY },
    keys: macKeys(
      ['raw', 'raw-secret', 'jwk'],
      blockBits,
      (algorithm) => joseBits(algorithm) && `HS${joseBits(algorithm)}`,
    ),
    sign: (_, key, data) => hmac(digestOf(key.algorithm), secretOf(key), data),
    verify: (_, key, data, signature) => verifyHmac(digestOf(key.algorithm), secretOf(key), data, signature),
  },
  ...[128, 256].map((bits) => ({
    name: `KMAC${bits}`,
    dictionaries: { ...keyDictionaries('Kmac', {}), sign: withOutputLength('KmacParams', ['customization']) },
    keys: macKeys(
      ['raw-secret', 'jwk'],
      () => bits,
      () => `K${bits}`,
    ),
    sign: kmac,
    verify: verifyKmac,
  })),
];
