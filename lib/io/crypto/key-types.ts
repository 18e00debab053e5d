// The kinds of asymmetric key whose halves are plain strings of bytes, by `asymmetricKeyType`.

export interface OctetKeyType {
  /** Its "crv" in a JWK of type OKP, or its "alg" in one of type AKP. OpenSSL knows it by this too. */
  name: string;
  kty: 'OKP' | 'AKP';
  /** OpenSSL's name for the private part that is exchanged. */
  secret: 'priv' | 'seed';
}

function family(names: string[], kty: OctetKeyType['kty'], secret: OctetKeyType['secret']): [string, OctetKeyType][] {
  return names.map((name) => [name.toLowerCase(), { name, kty, secret }]);
}

export const ML_DSA = ['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87'];
export const ML_KEM = ['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024'];
const SLH_DSA = ['SHA2', 'SHAKE'].flatMap((hash) =>
  ['128f', '128s', '192f', '192s', '256f', '256s'].map((size) => `SLH-DSA-${hash}-${size}`),
);

export const OCTET_KEY_TYPES = new Map([
  ...family(['Ed25519', 'Ed448', 'X25519', 'X448'], 'OKP', 'priv'),
  ...family([...ML_DSA, ...ML_KEM], 'AKP', 'seed'),
  ...family(SLH_DSA, 'AKP', 'priv'),
]);

/** OpenSSL's name for each curve that a JWK can name. */
export const JWK_CURVES = new Map([
  ['P-256', 'prime256v1'],
  ['secp256k1', 'secp256k1'],
  ['P-384', 'secp384r1'],
  ['P-521', 'secp521r1'],
]);
