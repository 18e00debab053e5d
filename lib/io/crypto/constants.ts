import { optionValue } from '../../core/library/options';
import * as fromOpenSsl from '../../native/crypto-constants';

const CORE_CIPHERS = [
  'TLS_AES_256_GCM_SHA384',
  'TLS_CHACHA20_POLY1305_SHA256',
  'TLS_AES_128_GCM_SHA256',
  'ECDHE-RSA-AES128-GCM-SHA256',
  'ECDHE-ECDSA-AES128-GCM-SHA256',
  'ECDHE-RSA-AES256-GCM-SHA384',
  'ECDHE-ECDSA-AES256-GCM-SHA384',
  'DHE-RSA-AES128-GCM-SHA256',
  'ECDHE-RSA-AES128-SHA256',
  'DHE-RSA-AES128-SHA256',
  'ECDHE-RSA-AES256-SHA384',
  'DHE-RSA-AES256-SHA384',
  'ECDHE-RSA-AES256-SHA256',
  'DHE-RSA-AES256-SHA256',
  'HIGH',
  '!aNULL',
  '!eNULL',
  '!EXPORT',
  '!DES',
  '!RC4',
  '!MD5',
  '!PSK',
  '!SRP',
  '!CAMELLIA',
].join(':');

let assignedCiphers: string | undefined;

export const constants = {
  __proto__: null,
  ...fromOpenSsl,
  defaultCoreCipherList: CORE_CIPHERS,
  get defaultCipherList(): string {
    return assignedCiphers ?? optionValue('--tls-cipher-list') ?? CORE_CIPHERS;
  },
  set defaultCipherList(list: string) {
    assignedCiphers = list;
  },
};
