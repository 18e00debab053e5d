import { ERR_NOT_IMPLEMENTED } from '../internal/errors/common';
import { Agent, defaults } from '../internal/https/agent';

function missing(): never {
  throw ERR_NOT_IMPLEMENTED('TLS');
}

export default {
  Agent,
  globalAgent: defaults.globalAgent,
  Server: missing,
  createServer: missing,
  get: missing,
  request: missing,
};
