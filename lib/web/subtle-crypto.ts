// Apart from crypto.ts, so that drawing random values loads none of this.

export { CryptoKey } from '../internal/crypto/web/crypto-key';
export { SubtleCrypto, subtle } from '../internal/crypto/web/subtle';
