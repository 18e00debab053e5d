import { ClientRequest, readRequestArguments } from '../internal/http/client/request';
import { Agent, defaults } from '../internal/https/agent';
import { defineLazy, lazy } from '../internal/lazy';

const server = lazy<typeof import('../internal/https/server')>(() => require('../internal/https/server'));

function request(...args: unknown[]): ClientRequest {
  const [options, callback] = readRequestArguments(args);
  return new ClientRequest({ ...options, _defaultAgent: defaults.globalAgent }, callback);
}

const https = {
  Agent,
  get globalAgent(): Agent {
    return defaults.globalAgent;
  },
  set globalAgent(agent) {
    defaults.globalAgent = agent;
  },
  createServer: (...args: unknown[]) => Reflect.construct(server().Server, args),
  get: (...args: unknown[]) => request(...args).end(),
  request,
};

defineLazy(https, 'Server', () => server().Server);

export default https;
