import { Agent, defaults } from '../internal/http/client/agent';
import { ClientRequest } from '../internal/http/client/request';
import { METHODS } from '../internal/http/connection';
import { IncomingMessage } from '../internal/http/incoming-message';
import { validateHeaderName, validateHeaderValue } from '../internal/http/outgoing-fields';
import { OutgoingMessage } from '../internal/http/outgoing-message';
import { ServerResponse } from '../internal/http/server/response';
import { Server, serveConnection } from '../internal/http/server/server';
import { defaultMaxHeaderSize } from '../internal/http/settings';
import { STATUS_CODES } from '../internal/http/status-codes';
import { defineLazy } from '../internal/lazy';
import { checkInteger } from '../internal/validate';

function createServer(...args: ConstructorParameters<typeof Server>) {
  return new Server(...args);
}

function request(...args: unknown[]) {
  return new ClientRequest(...args);
}

function get(...args: unknown[]) {
  return new ClientRequest(...args).end();
}

const http = {
  _connectionListener: serveConnection,
  METHODS: [...METHODS],
  STATUS_CODES,
  Agent,
  ClientRequest,
  IncomingMessage,
  OutgoingMessage,
  Server,
  ServerResponse,
  validateHeaderName,
  validateHeaderValue,
  createServer,
  request,
  get,
  /** gyre keeps no idle parsers, which is within any limit. */
  setMaxIdleHTTPParsers(max: number): void {
    checkInteger(max, 'max', 1);
  },
  setGlobalProxyFromEnv: (env?: object): (() => void) =>
    require('../internal/http/client/global-proxy').setGlobalProxyFromEnv(env),
  get maxHeaderSize(): number {
    return defaultMaxHeaderSize();
  },
  get globalAgent(): Agent {
    return defaults.globalAgent;
  },
  set globalAgent(agent) {
    defaults.globalAgent = agent;
  },
};

for (const name of ['WebSocket', 'CloseEvent', 'MessageEvent'])
  defineLazy(http, name, () => Reflect.get(globalThis, name));

export default http;
