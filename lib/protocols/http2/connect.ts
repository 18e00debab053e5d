import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import type { Listener } from '../../core/events/emitter';
import { lazy } from '../../core/library/lazy';
import { URL } from '../../core/url/url';
import { isIP } from '../../io/net/ip';
import { net } from '../../io/net/public';
import type { Socket } from './carrier';
import { ClientHttp2Session } from './client-session';
import { ERR_HTTP2_UNSUPPORTED_PROTOCOL } from './errors';
import { checkOptions, type SessionOptions } from './options';

interface Authority {
  protocol?: string;
  hostname?: string;
  host?: string;
  port?: string | number;
}

interface ConnectOptions extends SessionOptions {
  protocol?: string;
  servername?: string;
  createConnection?(authority: Authority, options: ConnectOptions): Socket;
}

const tls = lazy(() => require(import('../../io/tls/public')).tls);

function dial(protocol: string, host: string, port: string, options: ConnectOptions): Socket {
  if (protocol === 'http:') return net.connect({ port, host, ...options }) as unknown as Socket;
  if (protocol !== 'https:') throw ERR_HTTP2_UNSUPPORTED_PROTOCOL(protocol);
  const servername = options.servername ?? (isIP(host) ? undefined : host);
  return tls().connect({
    port: Number(port),
    host,
    ...options,
    servername,
    ALPNProtocols: ['h2'],
  }) as unknown as Socket;
}

export function connect(
  target: string | Authority,
  second?: ConnectOptions | Listener,
  third?: Listener,
): ClientHttp2Session {
  const [given = {}, listener] = typeof second === 'function' ? [undefined, second] : [second, third];
  checkOptions(given);
  const options: ConnectOptions = { ...given };
  const authority: Authority = typeof target === 'string' ? new URL(target) : target;
  if (typeof authority !== 'object' || authority === null)
    throw ERR_INVALID_ARG_TYPE('authority', ['string', 'Object', 'URL'], target);

  const protocol = authority.protocol || options.protocol || 'https:';
  const port = `${authority.port || (protocol === 'http:' ? 80 : 443)}`;
  const host = (authority.hostname || authority.host || 'localhost').replace(/^\[(.*)\]$/, '$1');
  const socket =
    typeof options.createConnection === 'function'
      ? options.createConnection(authority, options)
      : dial(protocol, host, port, options);
  const name = options.servername || (host.includes(':') ? `[${host}]` : host);
  const session = new ClientHttp2Session(options, socket, protocol.slice(0, -1), `${name}:${port}`);
  if (typeof listener === 'function') session.once('connect', listener);
  return session;
}

/** What util.promisify() makes of connect(). */
export function connectAndWait(...[authority, options]: Parameters<typeof connect>): Promise<ClientHttp2Session> {
  return new Promise((resolve, reject) => {
    const session = connect(authority, options, () => resolve(session.removeListener('error', reject)));
    session.once('error', reject);
  });
}
