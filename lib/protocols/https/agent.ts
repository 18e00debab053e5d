// https.Agent: http's pools, with TLS sockets and a cache of their sessions.

import type { AgentOptions } from 'node:https';
import { callableClass } from '../../core/classes/callable';
import { lazy } from '../../core/library/lazy';
import type { ConnectOptions } from '../../io/tls/connect';
import {
  DEFAULT_AGENT_OPTIONS,
  globalAgentHolder,
  Agent as HttpAgent,
  type ConnectOptions as HttpOptions,
} from '../http/client/agent';
import type { Transport } from '../http/wire';
import { poolKey } from './pool-key';

// Through the module, as tracers and mocks replace its connect().
const tls = lazy<{ connect: typeof import('../../io/tls/connect').connect }>(
  () => require(import('../../io/tls/public')).tls,
);
const trust = lazy(() => require(import('../../io/tls/trust')).trust);

type Options = ConnectOptions & { _agentKey?: string };

const DEFAULT_SESSIONS = 100;
const kSessions = Symbol('sessions');

/** Reads (options), (port, options) and (port, host, options). */
function readOptions(args: unknown[]): Options {
  const [port, host] = args;
  const options: Options = {
    ...(args.find((argument) => typeof argument === 'object' && argument !== null) as object),
  };
  if (typeof port === 'number') options.port = port;
  if (typeof host === 'string') options.host = host;
  return options;
}

class HttpsAgentMembers extends HttpAgent {
  declare maxCachedSessions: number;
  /** The oldest first. */
  declare [kSessions]: Map<string, Buffer> | undefined;

  override createConnection(...args: unknown[]): Transport {
    const options = readOptions(args);
    // A resumed session keeps its verdict, which other default authorities might not give.
    // It also lacks the chain, which the next request's own checkServerIdentity may want.
    const hasOwnCheck = options.checkServerIdentity !== (this.options as Options).checkServerIdentity;
    const key = options._agentKey && !hasOwnCheck && `${trust().generation}:${options._agentKey}`;
    // Made here, because agentkeepalive borrows this method for an agent that the constructor has not seen.
    this[kSessions] ??= new Map();
    const sessions = this[kSessions];
    if (key) options.session ??= sessions.get(key);
    const socket = tls().connect(
      options,
      args.find((argument) => typeof argument === 'function'),
    );
    if (key) {
      socket.on('session', (session: Buffer) => remember(sessions, key, session, this.maxCachedSessions));
      socket.once('close', (hadError: boolean) => hadError && sessions.delete(key));
    }
    if (this.listenerCount('keylog') > 0) socket.on('keylog', (line: Buffer) => this.emit('keylog', line, socket));
    return socket as unknown as Transport;
  }

  override getName(options: HttpOptions = {}): string {
    // Other packages' agents borrow this method, and may reuse a socket in their own way.
    return super.getName(options) + poolKey(options as ConnectOptions, this instanceof HttpAgent);
  }
}

/** A program that makes a new context or callback for each request has a pool for each, so they share one limit. */
function limitIdleSockets(this: HttpsAgentMembers, _socket: Transport, options?: Options): void {
  if (!options?.secureContext && !options?.pskCallback) return;
  const origin = `${HttpAgent.prototype.getName.call(this, options as HttpOptions)}:`;
  const idle = Object.entries(this.freeSockets)
    .flatMap(([name, sockets = []]) => (name.startsWith(origin) ? sockets : []))
    .filter((socket) => !socket.destroyed);
  for (const oldest of idle.slice(0, -Math.min(this.maxFreeSockets, this.maxSockets))) oldest.destroy();
}

function remember(sessions: Map<string, Buffer>, key: string, session: Buffer, most = DEFAULT_SESSIONS): void {
  sessions.delete(key);
  sessions.set(key, session);
  if (sessions.size > most) sessions.delete(sessions.keys().next().value as string);
}

export type Agent = HttpsAgentMembers;
export const Agent = callableClass(function Agent(this: HttpsAgentMembers, given?: AgentOptions): unknown {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  HttpAgent.call(this, { ...given, defaultPort: given?.defaultPort ?? 443, protocol: given?.protocol ?? 'https:' });
  this.maxCachedSessions = given?.maxCachedSessions ?? DEFAULT_SESSIONS;
  this.on('free', limitIdleSockets);
  return undefined;
}, HttpsAgentMembers);

export const defaults = globalAgentHolder(new Agent(DEFAULT_AGENT_OPTIONS));
