// The connections of fetch(). Agents open them, and so supply proxies and the cache of TLS sessions.

import type { ProxyEnv } from 'node:http';
import { lazy } from '../../../core/library/lazy';
import { Agent, type ConnectOptions, kProxy } from '../../http/client/agent';
import { add, type ByOrigin, remove, takeIdle } from '../../http/client/pool';
import type { Transport } from '../../http/wire';
import { connectOptionsFor, Dial } from './dial';
import type { FetchExchange } from './exchange';
import { proxyEnvironment } from './global-dispatcher';
import { Http1Connection } from './http1';
import type { PooledSession } from './http2';

const net = lazy(() => require(import('../../../io/net/public')).net);
const https = lazy(() => require(import('../../https/agent')));
const http2 = lazy(() => require(import('./http2')));

/** As undici reads it: HTTP_PROXY also stands in for HTTPS_PROXY, and a name in NO_PROXY covers its subdomains. */
function agentEnvironment({ HTTP_PROXY, HTTPS_PROXY, NO_PROXY = '' }: ProxyEnv): ProxyEnv {
  const hosts = NO_PROXY.split(/[\s,]+/).map((entry) => entry.replace(/^\*?\.|[[\]]/g, ''));
  const entries = hosts.flatMap((host) => (host === '' ? [] : [host, `.${host}`]));
  return { HTTP_PROXY, HTTPS_PROXY: HTTPS_PROXY || HTTP_PROXY, NO_PROXY: entries.join() };
}

export class Pool {
  private readonly idle: ByOrigin<Http1Connection> = Object.create(null);
  private readonly sessions: ByOrigin<PooledSession> = Object.create(null);
  private readonly plainAgent: () => Agent;
  private readonly secureAgent: () => Agent;

  constructor(readonly environment: ProxyEnv | undefined) {
    const options = { proxyEnv: environment && agentEnvironment(environment) };
    // Through the module, as tracers and mocks replace its connect().
    const createConnection = (target: ConnectOptions) => net().connect(target);
    this.plainAgent = lazy(() => Object.assign(new Agent(options), { createConnection }));
    this.secureAgent = lazy(() => new (https().Agent)(options));
  }

  send(exchange: FetchExchange, needsNewConnection: boolean): void {
    try {
      const connection = needsNewConnection ? undefined : this.find(exchange);
      if (connection === undefined) this.connect(exchange, needsNewConnection);
      else connection.send(exchange);
    } catch (error) {
      exchange.fail(error);
    }
  }

  keep(connection: Http1Connection): void {
    add(this.idle, connection.origin, connection);
  }

  forget(connection: Http1Connection): void {
    remove(this.idle, connection.origin, connection);
  }

  private find(exchange: FetchExchange): Http1Connection | PooledSession | undefined {
    const { origin } = exchange.head;
    for (let idle = takeIdle(this.idle, origin); idle !== undefined; idle = takeIdle(this.idle, origin)) {
      if (idle.isQuiet) return idle;
      idle.drop();
    }
    return this.findSession(exchange);
  }

  private findSession(exchange: FetchExchange): PooledSession | undefined {
    return this.sessions[exchange.head.origin]?.findLast((session) => session.hasRoomFor(exchange));
  }

  private connect(exchange: FetchExchange, isNeeded: boolean): void {
    const { origin, protocol } = exchange.head;
    const agent = protocol === 'https:' ? this.secureAgent() : this.plainAgent();
    const options = connectOptionsFor(exchange);
    const proxy = protocol === 'http:' && agent[kProxy]?.serves(options) ? agent[kProxy] : undefined;
    new Dial(exchange, (socket) => {
      if (Reflect.get(socket, 'alpnProtocol') !== 'h2') {
        new Http1Connection(this, origin, socket, proxy).send(exchange);
        return;
      }
      // Requests that began together have each connected, not knowing that one connection would do.
      const shared = isNeeded ? undefined : this.findSession(exchange);
      if (shared !== undefined) socket.destroy();
      (shared ?? this.openSession(origin, socket)).send(exchange);
    }).start(agent, options);
  }

  private openSession(origin: string, socket: Transport): PooledSession {
    const session: PooledSession = new (http2().PooledSession)(origin, socket, () =>
      remove(this.sessions, origin, session),
    );
    add(this.sessions, origin, session);
    return session;
  }
}

let pool: Pool | undefined;

/** A change of proxy leaves the old connections to time out. */
export function currentPool(): Pool {
  const environment = proxyEnvironment();
  if (pool === undefined || pool.environment !== environment) pool = new Pool(environment);
  return pool;
}
