// Only those that lib/ reads are listed.
export const RSA_PKCS1_PADDING: number;
export const RSA_PKCS1_OAEP_PADDING: number;
export const RSA_PKCS1_PSS_PADDING: number;
export const RSA_PSS_SALTLEN_MAX_SIGN: number;
export const SSL_OP_CIPHER_SERVER_PREFERENCE: number;
