import type { AgentOptions } from 'node:https';
import { callableClass } from '../callable';
import { ERR_NOT_IMPLEMENTED } from '../errors/common';
import { DEFAULT_AGENT_OPTIONS, Agent as HttpAgent } from '../http/client/agent';

class Members extends HttpAgent {
  override createConnection(): never {
    throw ERR_NOT_IMPLEMENTED('TLS');
  }
}

export const Agent = callableClass(function Agent(this: Members, given?: AgentOptions): unknown {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  HttpAgent.call(this, { defaultPort: 443, protocol: 'https:', ...given });
  return undefined;
}, Members);

export const defaults = { globalAgent: new Agent(DEFAULT_AGENT_OPTIONS) };
