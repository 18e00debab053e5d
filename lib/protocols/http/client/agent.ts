// A pool of sockets for each origin. Packages subclass it, and read `sockets`, `freeSockets` and `requests`.

import type { AgentOptions, ClientRequestArgs, ProxyEnv } from 'node:http';
import { callableClass } from '../../../core/classes/callable';
import { checkNumber, checkOneOf, checkString } from '../../../core/errors/validate';
import { EventEmitter } from '../../../core/events/emitter';
import { optionEnabled } from '../../../core/library/options';
import { onStart } from '../../../core/library/startup';
import { execution, openScope, runInScope, type Scope } from '../../../core/loop/execution';
import { connect } from '../../../io/net/connect';
import { isIP } from '../../../io/net/ip';
import { renewAsyncResource } from '../../../io/net/socket';
import { kIsPooled, kRefuseReuse } from '../../../io/net/symbols';
import { dropIdleSocket, isParked } from '../connection';
import type { Transport } from '../wire';
import { add, type ByOrigin, keepAliveHint, remove, takeIdle } from './pool';
import type { HttpProxy } from './proxy';
import type { ClientRequest } from './request';

export type ConnectOptions = Omit<ClientRequestArgs, 'agent' | '_defaultAgent'> & {
  servername?: string;
  _agentKey?: string;
};
export type OnSocket = (error: Error | null | undefined, socket?: Transport) => void;

export const kProxy = Symbol('proxy');
const queuedOptions = new WeakMap<ClientRequest, ConnectOptions>();
/** Only while async hooks are enabled. */
const queuedScopes = new WeakMap<ClientRequest, Scope>();

/** A queued request goes on in its own async scope, and not in that of the request which made room for it. */
function dequeue(agent: AgentMembers, origin: string, request: ClientRequest, proceed: () => void): void {
  remove(agent.requests, origin, request);
  const scope = queuedScopes.get(request);
  if (scope === undefined) {
    proceed();
    return;
  }
  runInScope(scope, proceed, undefined, []);
  execution.observer?.destroyed(scope);
}

/** `create` may return the socket, or pass it to its callback, or both. */
export function openSocket(
  create: (options: ConnectOptions, done: OnSocket) => Transport | null | undefined,
  options: ConnectOptions,
  onSocket: OnSocket,
): void {
  let settled = false;
  const done: OnSocket = (error, socket) => {
    if (settled) return;
    settled = true;
    onSocket(error, socket);
  };
  const socket = create(options, done);
  if (socket) done(null, socket);
}

// What TLS would ask for: the Host header's name, unless that is an address.
function serverName(request: ClientRequest, options: ConnectOptions): string {
  const header = request.getHeader('host');
  if (header) checkString(header, 'options.headers.host');
  const name = header
    ? (/^\[(.*?)\]/.exec(header as string)?.[1] ?? (header as string).split(':', 1)[0])
    : (options.host ?? '');
  return isIP(name) ? '' : name;
}

function completeOptions(agent: AgentMembers, given: ConnectOptions): ConnectOptions {
  const options: ConnectOptions = Object.assign({}, given, agent.options);
  if (options.socketPath) options.path = options.socketPath;
  return options;
}

function addServerName(request: ClientRequest, options: ConnectOptions): void {
  if (!options.servername && options.servername !== '') options.servername = serverName(request, options);
}

function handOver(agent: AgentMembers, request: ClientRequest, socket: Transport): void {
  socket[kIsPooled] = false;
  request.onSocket(socket);
  if (request.timeout !== undefined && request.timeout !== (agent.options.timeout || 0))
    socket.setTimeout(request.timeout);
}

type Reusable = Transport & { [kRefuseReuse]?(options: ConnectOptions): Error | undefined };

function handOverAgain(agent: AgentMembers, request: ClientRequest, socket: Reusable, options?: ConnectOptions): void {
  if (execution.observer !== undefined) renewAsyncResource(socket);
  let refusal: Error | undefined;
  try {
    refusal = options && socket[kRefuseReuse]?.(options);
  } catch (error) {
    refusal = error instanceof Error ? error : new Error(String(error));
  }
  if (refusal) request.onSocket(socket, refusal);
  else handOver(agent, request, socket);
}

function connectFor(agent: AgentMembers, request: ClientRequest, options: ConnectOptions): void {
  agent.createSocket(request, options, (error, socket) => {
    if (error && Object.hasOwn(error, 'proxyTunnelTimeout')) request.emit('timeout');
    if (error || !socket) request.onSocket(socket, error ?? undefined);
    else handOver(agent, request, socket);
  });
}

function onFree(this: AgentMembers, socket: Transport, options: ConnectOptions): void {
  const origin = options?._agentKey ?? this.getName(options);
  if (!socket.writable) {
    socket.destroy();
    return;
  }
  const next = this.requests[origin]?.[0];
  if (next !== undefined) {
    dequeue(this, origin, next, () => handOverAgain(this, next, socket, queuedOptions.get(next)));
    return;
  }
  const idleCount = this.freeSockets[origin]?.length ?? 0;
  const hasRoom =
    idleCount < this.maxFreeSockets &&
    idleCount + (this.sockets[origin]?.length ?? 0) <= this.maxSockets &&
    this.totalSocketCount <= this.maxTotalSockets;
  // With the total used up, an idle socket would keep other origins' requests waiting.
  const isInTheWay = this.totalSocketCount >= this.maxTotalSockets && Object.keys(this.requests).length > 0;
  const wasKeptAlive = (socket._httpMessage as ClientRequest | null | undefined)?.shouldKeepAlive;
  if (!this.keepAlive || !wasKeptAlive || !hasRoom || isInTheWay || !this.keepSocketAlive(socket)) {
    socket.destroy();
    return;
  }
  socket._httpMessage = null;
  socket[kIsPooled] = true;
  remove(this.sockets, origin, socket);
  add(this.freeSockets, origin, socket);
  if (!isParked(socket)) socket.once('error', dropIdleSocket).on('data', dropIdleSocket);
}

function proxyFrom(env: ProxyEnv, protocol: string): HttpProxy | undefined {
  return require(import('./proxy')).HttpProxy.from(env, protocol);
}

function connector(agent: AgentMembers, target: ConnectOptions): Parameters<typeof openSocket>[0] {
  const proxy = agent[kProxy];
  if (!proxy?.serves(target)) return agent.createConnection.bind(agent);
  if (agent.protocol !== 'https:') return (options) => proxy.connect(options);
  return (options, done) =>
    proxy.tunnel(options, agent.keepAlive || Number.isFinite(agent.maxSockets), (error, socket) => {
      if (error) return done(error);
      try {
        done(null, agent.createConnection({ ...options, socket }) ?? undefined);
      } catch (refusal) {
        socket?.destroy();
        done(refusal as Error);
      }
    });
}

/** Opens a socket as the agent would, through its proxy if it has one. The pool does not hear of it. */
export function connectThrough(agent: AgentMembers, options: ConnectOptions, onSocket: OnSocket): void {
  openSocket(connector(agent, options), options, onSocket);
}

function track(agent: AgentMembers, socket: Transport, options: ConnectOptions, origin: string): void {
  add(agent.sockets, origin, socket);
  agent.totalSocketCount++;
  const free = () => agent.emit('free', socket, options);
  const timeout = () => agent.freeSockets[origin]?.includes(socket) && socket.destroy();
  const leave = () => {
    socket.removeListener('free', free).removeListener('timeout', timeout);
    socket.removeListener('close', leave).removeListener('agentRemove', leave);
    agent.totalSocketCount--;
    agent.removeSocket(socket, options);
  };
  socket.on('free', free).on('timeout', timeout).on('close', leave).on('agentRemove', leave);
}

class AgentMembers extends EventEmitter {
  declare static defaultMaxSockets: number;
  declare [kProxy]: HttpProxy | undefined;
  declare options: AgentOptions & { path?: string | null };
  declare defaultPort: number;
  declare protocol: string;
  declare requests: ByOrigin<ClientRequest>;
  declare sockets: ByOrigin<Transport>;
  declare freeSockets: ByOrigin<Transport>;
  declare keepAlive: boolean;
  declare keepAliveMsecs: number;
  declare maxSockets: number;
  declare maxFreeSockets: number;
  declare maxTotalSockets: number;
  declare totalSocketCount: number;
  declare scheduling: string;
  declare agentKeepAliveTimeoutBuffer: number;

  createConnection(...args: unknown[]): Transport | null | undefined {
    return Reflect.apply(connect, undefined, args) as unknown as Transport;
  }

  getName({ host, port, localAddress, family, socketPath }: ConnectOptions = {}): string {
    const name = `${host || 'localhost'}:${port || ''}:${localAddress || ''}`;
    return `${name}${family === 4 || family === 6 ? `:${family}` : ''}${socketPath ? `:${socketPath}` : ''}`;
  }

  addRequest(request: ClientRequest, target: ConnectOptions | string, port?: number, localAddress?: string): void {
    const options = completeOptions(this, typeof target === 'string' ? { host: target, port, localAddress } : target);
    // Only a subclass can have it in the origin's name.
    if (this.getName !== AgentMembers.prototype.getName) addServerName(request, options);
    const origin = this.getName(options);
    const idle = takeIdle(this.freeSockets, origin, this.scheduling === 'fifo');
    if (idle !== undefined) {
      this.reuseSocket(idle, request);
      handOverAgain(this, request, idle, options);
      add(this.sockets, origin, idle);
      return;
    }
    this.sockets[origin] ??= [];
    if (this.sockets[origin].length < this.maxSockets && this.totalSocketCount < this.maxTotalSockets) {
      connectFor(this, request, options);
      return;
    }
    queuedOptions.set(request, options);
    if (execution.observer !== undefined) queuedScopes.set(request, openScope('QueuedRequest'));
    add(this.requests, origin, request);
    // Only the total is in the way, so an idle socket of another origin makes room.
    if (this.sockets[origin].length < this.maxSockets) Object.values(this.freeSockets)[0]?.[0]?.destroy();
  }

  createSocket(request: ClientRequest, given: ConnectOptions, onSocket: OnSocket): void {
    const options = completeOptions(this, given);
    addServerName(request, options);
    const origin = this.getName(options);
    Object.assign(options, { _agentKey: origin, encoding: null });
    if (this.keepAlive) Object.assign(options, { keepAlive: true, keepAliveInitialDelay: this.keepAliveMsecs });
    if (request.timeout) options.timeout = request.timeout;
    connectThrough(this, options, (error, socket) => {
      if (!error && socket) track(this, socket, options, origin);
      onSocket(error, socket);
    });
  }

  /** Forgets a socket that has closed or left, and lets a waiting request have its place. */
  removeSocket(socket: Transport, options: ConnectOptions): void {
    const freed = this.getName(options);
    remove(this.sockets, freed, socket);
    remove(this.freeSockets, freed, socket);
    const hasRoom = (origin: string) => this.requests[origin] && (this.sockets[origin]?.length ?? 0) < this.maxSockets;
    const origin = hasRoom(freed) ? freed : Object.keys(this.requests).find(hasRoom);
    const next = origin === undefined ? undefined : this.requests[origin]?.[0];
    if (origin === undefined || next === undefined) return;
    dequeue(this, origin, next, () => connectFor(this, next, queuedOptions.get(next) ?? options));
  }

  keepSocketAlive(socket: Transport): boolean {
    socket.setKeepAlive?.(true, this.keepAliveMsecs);
    socket.unref?.();
    let timeout = this.options.timeout || 0;
    // Give up a little before the server said that it would.
    const hint = (socket._httpMessage as ClientRequest | null | undefined)?.res?.headers['keep-alive'];
    const granted = keepAliveHint(hint);
    if (granted !== undefined) {
      const limit = granted - this.agentKeepAliveTimeoutBuffer;
      if (limit <= 0) return false;
      timeout = Math.min(timeout, limit);
    }
    if (socket.timeout !== timeout) socket.setTimeout?.(timeout);
    return true;
  }

  reuseSocket(socket: Transport, request: ClientRequest): void {
    if (!isParked(socket)) socket.removeListener('error', dropIdleSocket).removeListener('data', dropIdleSocket);
    request.reusedSocket = true;
    socket.ref?.();
  }

  destroy(): void {
    for (const socket of [...Object.values(this.freeSockets), ...Object.values(this.sockets)].flat()) socket?.destroy();
  }
}

export type Agent = AgentMembers;
export const Agent = callableClass(function Agent(this: AgentMembers, given?: AgentOptions & { noDelay?: boolean }) {
  if (!(this instanceof Agent)) return Reflect.construct(Agent, [given]);
  EventEmitter.call(this);
  // `path` would be taken for a Unix socket's.
  const options: AgentMembers['options'] = Object.setPrototypeOf(
    { ...given, noDelay: given?.noDelay ?? true, path: null },
    null,
  );

  const { maxTotalSockets = Number.POSITIVE_INFINITY, agentKeepAliveTimeoutBuffer: buffer = -1 } = options;
  checkNumber(maxTotalSockets, 'maxTotalSockets', 1);
  this.options = options;
  this.defaultPort = options.defaultPort || 80;
  this.protocol = options.protocol || 'http:';
  this[kProxy] = options.proxyEnv && proxyFrom(options.proxyEnv, this.protocol);
  this.requests = Object.create(null);
  this.sockets = Object.create(null);
  this.freeSockets = Object.create(null);
  this.keepAlive = options.keepAlive || false;
  this.keepAliveMsecs = options.keepAliveMsecs || 1000;
  this.maxSockets = options.maxSockets || (Agent as unknown as typeof AgentMembers).defaultMaxSockets;
  this.maxFreeSockets = options.maxFreeSockets || 256;
  this.maxTotalSockets = maxTotalSockets;
  this.totalSocketCount = 0;
  this.scheduling = options.scheduling || 'lifo';
  checkOneOf(this.scheduling, 'scheduling', ['fifo', 'lifo']);
  this.agentKeepAliveTimeoutBuffer = Number.isFinite(buffer) && buffer >= 0 ? buffer : 1000;
  this.on('free', onFree);
  return undefined;
}, AgentMembers);

Agent.defaultMaxSockets = Number.POSITIVE_INFINITY;

export const DEFAULT_AGENT_OPTIONS = { keepAlive: true, scheduling: 'lifo', timeout: 5000 } as const;

export function usesEnvironmentProxy(): boolean {
  return optionEnabled('--use-env-proxy', process.env.NODE_USE_ENV_PROXY === '1');
}

/** Holds a module's `globalAgent`, which follows the environment's proxy if that was asked for. */
export function globalAgentHolder<A extends Agent>(globalAgent: A): { globalAgent: A } {
  onStart(() => {
    if (usesEnvironmentProxy()) globalAgent[kProxy] = proxyFrom(process.env, globalAgent.protocol);
  });
  return { globalAgent };
}

export const defaults = globalAgentHolder(new Agent(DEFAULT_AGENT_OPTIONS));
