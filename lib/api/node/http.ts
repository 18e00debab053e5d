import type { ProxyEnv } from 'node:http';
import '../../compat/http-messages';
import { checkInteger } from '../../core/errors/validate';
import { defineLazy } from '../../core/library/lazy';
import { Agent, defaults } from '../../protocols/http/client/agent';
import { ClientRequest } from '../../protocols/http/client/request';
import { METHODS } from '../../protocols/http/connection';
import { IncomingMessage } from '../../protocols/http/incoming-message';
import { validateHeaderName, validateHeaderValue } from '../../protocols/http/outgoing-fields';
import { OutgoingMessage } from '../../protocols/http/outgoing-message';
import { ServerResponse } from '../../protocols/http/server/response';
import { Server, serveConnection } from '../../protocols/http/server/server';
import { defaultMaxHeaderSize } from '../../protocols/http/settings';
import { STATUS_CODES } from '../../protocols/http/status-codes';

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
  setGlobalProxyFromEnv: (env?: ProxyEnv): (() => void) =>
    require(import('../../protocols/proxy/global')).setGlobalProxyFromEnv(env),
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
