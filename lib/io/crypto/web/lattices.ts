// The post-quantum algorithms, ML-DSA and ML-KEM.

import { ML_DSA, ML_KEM } from '../key-types';
import { NAME_ONLY } from './registry';
import { CONTEXT_PARAMS, SIGNING, signing } from './signing';
import type { Definition, PairScheme } from './types';

const KEY_DICTIONARIES = { generateKey: NAME_ONLY, importKey: NAME_ONLY };
const ENCAPSULATING = { public: ['encapsulateKey', 'encapsulateBits'], private: ['decapsulateKey', 'decapsulateBits'] };

function keys(name: string, usages: PairScheme['usages'], jwkUse: 'sig' | 'enc'): PairScheme {
  const formats = ['raw-public', 'raw-seed', 'spki', 'pkcs8', 'jwk'];
  return { kind: 'pair', keyType: name.toLowerCase(), kty: 'AKP', formats, usages, jwkUse, jwkAlg: () => name };
}

export const definitions: Definition[] = [
  ...ML_DSA.map((name) => ({
    name,
    dictionaries: { ...KEY_DICTIONARIES, sign: CONTEXT_PARAMS },
    keys: keys(name, SIGNING, 'sig'),
    ...signing(),
  })),
  ...ML_KEM.map((name) => ({
    name,
    dictionaries: { ...KEY_DICTIONARIES, encapsulate: NAME_ONLY },
    keys: keys(name, ENCAPSULATING, 'enc'),
  })),
];
