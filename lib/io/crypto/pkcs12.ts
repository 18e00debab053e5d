import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkObject } from '../../core/errors/validate';
import { parsePkcs12 } from '../../native/crypto-certificate';
import { BYTE_TYPES, type Fields, isBytes, toBytesOrText } from './data';
import { toKeyObject } from './key-object';
import { X509Certificate } from './x509';

export function parsePKCS12(bundle: unknown, options: unknown = {}): object {
  if (!isBytes(bundle)) throw ERR_INVALID_ARG_TYPE('bundle', BYTE_TYPES, bundle);
  checkObject(options, 'options');
  const { passphrase = '' } = options as Fields;
  const [handle, certificate, others] = parsePkcs12(bundle, toBytesOrText(passphrase, 'options.passphrase'));
  return {
    privateKey: handle ? toKeyObject({ type: 'private', handle }) : null,
    certificate: certificate ? new X509Certificate(certificate) : null,
    additionalCertificates: others.map((der) => new X509Certificate(der)),
  };
}
