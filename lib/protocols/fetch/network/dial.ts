// One attempt to connect, on behalf of one request.

import { enterContext } from '../../../core/loop/context';
import { setTimeout, type Timeout } from '../../../core/loop/timers';
import { isIP } from '../../../io/net/ip';
import { kUseContext } from '../../../io/net/socket';
import { type Agent, type ConnectOptions, connectThrough, kProxy } from '../../http/client/agent';
import type { Transport } from '../../http/wire';
import * as channels from './channels';
import { ConnectTimeoutError } from './errors';
import type { Carrier, FetchExchange } from './exchange';
import { Limit } from './transfer';

const PROBE_AFTER = 60_000;
/** What Node's fetch tells a proxy. */
const TUNNEL_HEADERS = { connection: 'close', 'proxy-connection': 'keep-alive' };

export function connectOptionsFor({ url, head }: FetchExchange): ConnectOptions {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const isSecure = head.protocol === 'https:';
  const port = Number(url.port) || (isSecure ? 443 : 80);
  const options = { host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: PROBE_AFTER };
  if (!isSecure) return options;
  const tls = { servername: isIP(host) ? '' : host, ALPNProtocols: ['http/1.1', 'h2'], _agentKey: head.origin };
  return Object.assign(options, tls, { tunnelHeaders: TUNNEL_HEADERS });
}

export class Dial implements Carrier {
  private socket: Transport | undefined = undefined;
  private timer: Timeout | undefined = undefined;
  private readonly attempt: object;

  constructor(
    private readonly exchange: FetchExchange,
    private readonly onSocket: (socket: Transport) => void,
  ) {
    const { host, hostname, protocol, port } = exchange.url;
    const connectParams = { host, hostname, protocol, port, servername: null, localAddress: null };
    this.attempt = { connectParams, connector: connectThrough };
  }

  start(agent: Agent, options: ConnectOptions): void {
    const { exchange } = this;
    exchange.carrier = this;
    this.timer = setTimeout(() => {
      const details = `attempted address: ${options.host}:${options.port}, timeout: ${Limit.Connect}ms`;
      this.fail(new ConnectTimeoutError(`Connect Timeout Error (${details})`));
    }, Limit.Connect);
    channels.onBeforeConnect.publish(this.attempt);
    // The way to a proxy's tunnel cannot be cancelled, so it needs a limit of its own.
    const limited = agent[kProxy] === undefined ? options : { ...options, timeout: Limit.Connect };
    connectThrough(agent, limited, (error, socket) => {
      if (socket === undefined) return this.fail(error);
      if (exchange.carrier !== this) return void socket.on('error', () => {}).destroy();
      this.socket = socket;
      const fail = (error: Error) => this.fail(error);
      socket.on('error', fail).once('encrypted' in socket ? 'secureConnect' : 'connect', () => {
        if (exchange.carrier !== this) return;
        this.succeed(socket);
        if (socket.listenerCount('error') > 1) socket.removeListener('error', fail);
      });
    });
  }

  resume(): void {}

  drop(): void {
    this.timer?.close();
    this.socket?.destroy();
  }

  private succeed(socket: Transport): void {
    const { exchange } = this;
    const outer = exchange.enter();
    this.timer?.close();
    socket.setTimeout(0);
    socket[kUseContext]?.(undefined);
    channels.onConnected.publish({ ...this.attempt, socket });
    try {
      if (exchange.carrier === this) this.onSocket(socket);
    } catch (error) {
      exchange.fail(error);
    }
    enterContext(outer);
  }

  private fail(error: unknown): void {
    if (this.exchange.carrier !== this) return;
    channels.onConnectError.publish({ ...this.attempt, error });
    this.exchange.fail(error);
  }
}
