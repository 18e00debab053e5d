import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';
import { constants } from '../internal/http2/constants';

function missing(): never {
  throw ERR_NOT_IMPLEMENTED('HTTP/2');
}

export default {
  connect: missing,
  constants,
  createServer: missing,
  createSecureServer: missing,
  sensitiveHeaders: Symbol('sensitiveHeaders'),
  Http2ServerRequest: class Http2ServerRequest {
    constructor() {
      missing();
    }
  },
  Http2ServerResponse: class Http2ServerResponse {
    constructor() {
      missing();
    }
  },
};
