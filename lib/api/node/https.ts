import { defineLazyValue, lazy } from '../../core/library/lazy';
import { ClientRequest, readRequestArguments } from '../../protocols/http/client/request';
import { Agent, defaults } from '../../protocols/https/agent';

const server = lazy(() => require(import('../../protocols/https/server')));

function request(...args: unknown[]): ClientRequest {
  const [options, callback] = readRequestArguments(args);
  return new ClientRequest({ ...options, _defaultAgent: defaults.globalAgent }, callback);
}

function createServer(...args: unknown[]) {
  return Reflect.construct(server().Server, args);
}

function get(...args: unknown[]) {
  return request(...args).end();
}

const https = {
  Agent,
  get globalAgent(): Agent {
    return defaults.globalAgent;
  },
  set globalAgent(agent) {
    defaults.globalAgent = agent;
  },
  createServer,
  get,
  request,
};

defineLazyValue(https, 'Server', () => server().Server);

export default https;
