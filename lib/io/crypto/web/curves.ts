// ECDSA and ECDH, and the Edwards and Montgomery curves.

import { agree } from '../../../native/crypto-asymmetric';
import { keyDetails } from '../../../native/crypto-keys';
import { JWK_CURVES } from '../key-types';
import { DERIVING } from './derivations';
import { dataError, invalidAccess, notSupported, operationError } from './errors';
import { cryptoKey, text } from './idl';
import { digestOf, hash, NAME_ONLY } from './registry';
import { CONTEXT_PARAMS, handleOf, SIGNING, signing } from './signing';
import type { Definition, Dictionary, PairScheme } from './types';

const FORMATS = ['raw', 'raw-public', 'spki', 'pkcs8', 'jwk'];
const AGREEING = { public: [], private: DERIVING };
const ECDSA_ALGS = new Map([
  ['P-256', 'ES256'],
  ['P-384', 'ES384'],
  ['P-521', 'ES512'],
]);

function withCurve(name: string): Dictionary {
  return {
    name,
    required: { namedCurve: text },
    check({ namedCurve }) {
      if (!ECDSA_ALGS.has(namedCurve)) throw notSupported('Unrecognized namedCurve');
    },
  };
}
const EC_DICTIONARIES = { generateKey: withCurve('EcKeyGenParams'), importKey: withCurve('EcKeyImportParams') };

const EC_KEYS: Omit<PairScheme, 'usages'> = {
  kind: 'pair',
  keyType: 'ec',
  kty: 'EC',
  formats: FORMATS,
  settings: ({ namedCurve }) => ({ curve: namedCurve }),
  describe({ name, namedCurve }, key) {
    if (keyDetails(key).namedCurve !== JWK_CURVES.get(namedCurve)) throw dataError('Named curve mismatch');
    return { name, namedCurve };
  },
};

const AGREEMENT_PARAMS: Dictionary = {
  name: 'EcdhKeyDeriveParams',
  required: { public: cryptoKey },
  check({ name, public: peer }) {
    if (peer.material.type !== 'public') throw invalidAccess('algorithm.public must be a public key');
    if (peer.algorithm.name !== name) throw invalidAccess('key algorithm mismatch');
  },
};

const deriveBits: Definition['deriveBits'] = async ({ public: peer }, key, length) => {
  if (peer.algorithm.namedCurve !== key.algorithm.namedCurve) throw invalidAccess('Named curve mismatch');
  const secret = new Uint8Array(await agree(handleOf(key), handleOf(peer)));
  if (length === null) return secret.buffer;
  const size = Math.ceil(length / 8);
  if (size > secret.length) throw operationError('derived bit length is too small');
  if (length % 8 !== 0) secret[size - 1] &= 0xff00 >> (length % 8);
  return secret.slice(0, size).buffer;
};

function octetKeys(name: string, usages: PairScheme['usages']): PairScheme {
  const keys: PairScheme = {
    kind: 'pair',
    keyType: name.toLowerCase(),
    kty: 'OKP',
    formats: FORMATS,
    usages,
    jwkUse: 'enc',
  };
  return usages === SIGNING ? { ...keys, jwkUse: 'sig', jwkAlg: () => name, jwkAlias: 'EdDSA' } : keys;
}

export const definitions: Definition[] = [
  {
    name: 'ECDSA',
    dictionaries: { ...EC_DICTIONARIES, sign: { name: 'EcdsaParams', required: { hash } } },
    keys: { ...EC_KEYS, usages: SIGNING, jwkUse: 'sig', jwkAlg: ({ namedCurve = '' }) => ECDSA_ALGS.get(namedCurve) },
    ...signing((params) => ({ digest: digestOf(params) })),
  },
  {
    name: 'ECDH',
    dictionaries: { ...EC_DICTIONARIES, deriveBits: AGREEMENT_PARAMS },
    keys: { ...EC_KEYS, usages: AGREEING, jwkUse: 'enc' },
    deriveBits,
  },
  ...['Ed25519', 'Ed448'].map((name) => ({
    name,
    dictionaries: { generateKey: NAME_ONLY, importKey: NAME_ONLY, sign: name === 'Ed448' ? CONTEXT_PARAMS : NAME_ONLY },
    keys: octetKeys(name, SIGNING),
    ...signing(),
  })),
  ...['X25519', 'X448'].map((name) => ({
    name,
    dictionaries: { generateKey: NAME_ONLY, importKey: NAME_ONLY, deriveBits: AGREEMENT_PARAMS },
    keys: octetKeys(name, AGREEING),
    deriveBits,
  })),
];
