// The AES modes and ChaCha20-Poly1305.

import type { Bytes } from '../../../native/common';
import { type CipherRequest, convert } from '../../../native/crypto-cipher';

import { asBuffer, bigintToBytes, bytesToBigint } from '../data';
import type { SecretMaterial } from '../key-material';
import { dataError, operationError } from './errors';
import { bufferSource, octet, unsignedShort } from './idl';
import { NAME_ONLY } from './registry';
import type { Definition, Dictionary, KeyAlgorithm, KeySlots, Params } from './types';

const CHACHA = 'ChaCha20-Poly1305';
const AES_LENGTHS = [128, 192, 256];
const WRAPPING = ['wrapKey', 'unwrapKey'];
const ENCRYPTING = ['encrypt', 'decrypt', ...WRAPPING];
const BLOCK_SIZE = 16;

function checkSize(bytes: Bytes, member: string, size: number): void {
  if (bytes.byteLength !== size) throw operationError(`algorithm.${member} must contain exactly ${size} bytes`);
}

function run(
  { algorithm, material }: KeySlots,
  encrypting: boolean,
  data: Bytes,
  extra: Pick<CipherRequest, 'iv' | 'tagLength' | 'associatedData'>,
): Promise<ArrayBuffer> {
  const { name, length } = algorithm;
  const cipher = name === CHACHA ? name : `aes-${length}-${name === 'AES-KW' ? 'wrap' : name.slice(4)}`;
  return convert({ algorithm: cipher, encrypting, key: (material as SecretMaterial).handle, ...extra }, data);
}

const CBC_PARAMS: Dictionary = {
  name: 'AesCbcParams',
  required: { iv: bufferSource },
  check: ({ iv }) => checkSize(iv, 'iv', BLOCK_SIZE),
};

const CTR_PARAMS: Dictionary = {
  name: 'AesCtrParams',
  required: { counter: bufferSource, length: octet },
  check({ counter, length = 0 }) {
    checkSize(counter, 'counter', BLOCK_SIZE);
    if (length === 0 || length > 128) throw operationError('AES-CTR algorithm.length must be between 1 and 128');
  },
};

/** Only the last `length` bits count, and they wrap around. OpenSSL would carry into the others. */
async function counterMode(
  { counter, length = 0 }: Params,
  key: KeySlots,
  data: Bytes,
  encrypting: boolean,
): Promise<ArrayBuffer> {
  const period = 1n << BigInt(length);
  const start = bytesToBigint(counter);
  const blocks = BigInt(Math.ceil(data.byteLength / BLOCK_SIZE));
  if (blocks > period) throw operationError('The counter would repeat');
  const untilWrap = period - (start % period);
  if (blocks <= untilWrap) return run(key, encrypting, data, { iv: counter });

  const split = Number(untilWrap) * BLOCK_SIZE;
  const wrapped = new Uint8Array(BLOCK_SIZE);
  const nonce = bigintToBytes(start - (start % period));
  wrapped.set(nonce, BLOCK_SIZE - nonce.length);
  const [first, second] = await Promise.all([
    run(key, encrypting, asBuffer(data).subarray(0, split), { iv: counter }),
    run(key, encrypting, asBuffer(data).subarray(split), { iv: wrapped }),
  ]);
  const whole = first.transfer(split + second.byteLength);
  new Uint8Array(whole).set(new Uint8Array(second), split);
  return whole;
}

function aeadParams(tagLengths: number[], checkIv?: (iv: Bytes) => void): Dictionary {
  return {
    name: 'AeadParams',
    required: { iv: bufferSource },
    optional: { tagLength: octet, additionalData: bufferSource },
    check({ name, iv, tagLength = 128 }) {
      if (!tagLengths.includes(tagLength)) throw operationError(`${tagLength} is not a valid ${name} tag length`);
      checkIv?.(iv);
    },
  };
}

const GCM_PARAMS = aeadParams([32, 64, 96, 104, 112, 120, 128]);
const OCB_PARAMS = aeadParams([64, 96, 128], (iv) => {
  if (iv.byteLength > 15) throw operationError('AES-OCB algorithm.iv must be no more than 15 bytes');
});

const authenticated: Definition['crypt'] = ({ iv, tagLength = 128, additionalData }, key, data, encrypting) => {
  if (!encrypting && data.byteLength < tagLength / 8) throw operationError('The provided data is too small.');
  return run(key, encrypting, data, { iv, tagLength: tagLength / 8, associatedData: additionalData });
};

// RFC 3394, section 2.2.3.1.
const keyWrap: Definition['crypt'] = (_, key, data, encrypting) => {
  if (data.byteLength === 0) throw operationError('The provided data is too small.');
  return run(key, encrypting, data, { iv: new Uint8Array(8).fill(0xa6) });
};

function aesLength(name: string): Dictionary {
  return {
    name,
    required: { length: unsignedShort },
    check({ length = 0 }) {
      if (!AES_LENGTHS.includes(length)) throw operationError('AES key length must be 128, 192, or 256 bits');
    },
  };
}

function aes(mode: string, params: Dictionary, crypt: Definition['crypt']): Definition {
  return {
    name: `AES-${mode}`,
    dictionaries: {
      generateKey: aesLength('AesKeyGenParams'),
      getKeyLength: aesLength('AesDerivedKeyParams'),
      importKey: NAME_ONLY,
      encrypt: params,
    },
    keys: {
      kind: 'secret',
      usages: mode === 'KW' ? WRAPPING : ENCRYPTING,
      formats: mode === 'OCB' ? ['raw-secret', 'jwk'] : ['raw', 'raw-secret', 'jwk'],
      jwkUse: 'enc',
      jwkAlg: ({ length }) => `A${length}${mode}`,
      length: ({ length = 0 }) => length,
      describe({ name }, length): KeyAlgorithm {
        if (!AES_LENGTHS.includes(length)) throw dataError('Invalid key length');
        return { name, length };
      },
    },
    crypt,
  };
}

export const definitions: Definition[] = [
  aes('CBC', CBC_PARAMS, ({ iv }, key, data, encrypting) => run(key, encrypting, data, { iv })),
  aes('CTR', CTR_PARAMS, counterMode),
  aes('GCM', GCM_PARAMS, authenticated),
  aes('OCB', OCB_PARAMS, authenticated),
  aes('KW', NAME_ONLY, keyWrap),
  {
    name: CHACHA,
    dictionaries: {
      generateKey: NAME_ONLY,
      getKeyLength: NAME_ONLY,
      importKey: NAME_ONLY,
      encrypt: aeadParams([128], (iv) => checkSize(iv, 'iv', 12)),
    },
    keys: {
      kind: 'secret',
      usages: ENCRYPTING,
      formats: ['raw-secret', 'jwk'],
      jwkUse: 'enc',
      jwkAlg: () => 'C20P',
      length: () => 256,
      describe({ name }, bits) {
        if (bits !== 256) throw dataError('Invalid key length');
        return { name };
      },
    },
    crypt: authenticated,
  },
];
