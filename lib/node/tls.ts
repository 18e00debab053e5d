import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';

function missing(): never {
  throw ERR_NOT_IMPLEMENTED('TLS');
}

export default {
  TLSSocket: missing,
  Server: missing,
  createServer: missing,
  connect: missing,
  createSecureContext: missing,
};
