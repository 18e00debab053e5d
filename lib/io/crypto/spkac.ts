// crypto.Certificate, which despite its name reads the signed public keys that <keygen> made.

import { ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { parseSpkac } from '../../native/crypto-certificate';
import { asBuffer, MAX_INT32, toBytes } from './data';

function parse(spkac: unknown, encoding: unknown): ReturnType<typeof parseSpkac> {
  const bytes = toBytes(spkac, 'spkac', encoding);
  if (bytes.byteLength > MAX_INT32) throw ERR_OUT_OF_RANGE('spkac.byteLength', `<= ${MAX_INT32}`, bytes.byteLength);
  return parseSpkac(bytes);
}

function toResult(text: string | undefined): Buffer | string {
  return text === undefined ? '' : asBuffer(toBytes(text, 'text'));
}

const methods = {
  verifySpkac: (spkac: unknown, encoding?: unknown) => parse(spkac, encoding)?.verified ?? false,
  exportPublicKey: (spkac: unknown, encoding?: unknown) => toResult(parse(spkac, encoding)?.publicKeyPem),
  exportChallenge: (spkac: unknown, encoding?: unknown) => toResult(parse(spkac, encoding)?.challenge),
};

export function Certificate(this: unknown): unknown {
  return this instanceof Certificate ? this : Reflect.construct(Certificate, []);
}
Object.assign(Certificate, methods);
Object.assign(Certificate.prototype, methods);
