// Apart from crypto.ts, so that drawing random values loads none of this.

export { CryptoKey } from '../../io/crypto/web/crypto-key';
export { SubtleCrypto, subtle } from '../../io/crypto/web/subtle';
