// Requests through the proxy that HTTP_PROXY, HTTPS_PROXY and NO_PROXY name. A plain request is sent to the
// proxy with its whole URL, and a secure one through a CONNECT tunnel.

import type { ProxyEnv } from 'node:http';
import { Buffer } from '../../../core/buffer/buffer';
import { defineError } from '../../../core/errors/define';
import { URL } from '../../../core/url/url';
import { connect } from '../../../io/net/connect';
import { isIPv4 } from '../../../io/net/ip';
import type { IncomingMessage } from '../incoming-message';
import type { Transport } from '../wire';
import type { ConnectOptions, OnSocket } from './agent';
import { authority } from './authority';
import { ClientRequest } from './request';

// The URL is left out, since it may hold a password.
const ERR_PROXY_INVALID_CONFIG = defineError(
  'ERR_PROXY_INVALID_CONFIG',
  Error,
  (name: string) => `Invalid proxy URL in ${name}`,
);
const ERR_PROXY_TUNNEL = defineError('ERR_PROXY_TUNNEL', Error, (message: string) => message);

const LONGEST_QUOTED_ANSWER = 200;

type TunnelFault = Error & { code?: string; rawPacket?: Buffer };

export function proxySetting(env: ProxyEnv, name: string): string | undefined {
  return env[name.toLowerCase()] || env[name];
}

const ipv4Value = (address: string) => address.split('.').reduce((value, part) => value * 256 + Number(part), 0);

/** One entry of NO_PROXY: *, a host, host:port, .domain, *.domain, or a range of IPv4 addresses. */
function excludes(entry: string, host: string, port: unknown): boolean {
  if (entry === '*' || entry === host || entry === `${host}:${port}`) return true;
  if (entry.startsWith('*.')) return host.endsWith(entry.slice(1));
  if (entry.startsWith('.')) return `.${host}`.endsWith(entry) || `.${host}:${port}`.endsWith(entry);
  const range = entry.split('-');
  if (range.length !== 2 || ![host, ...range].every((address) => isIPv4(address))) return false;
  return ipv4Value(range[0]) <= ipv4Value(host) && ipv4Value(host) <= ipv4Value(range[1]);
}

export class HttpProxy {
  /** What every request to the proxy carries. */
  readonly headers: Record<string, string> = {};

  private constructor(
    private readonly url: URL,
    private readonly exclusions: string[],
  ) {
    if (url.username === '' && url.password === '') return;
    const credentials = `${decodeURIComponent(url.username)}:${decodeURIComponent(url.password)}`;
    this.headers['proxy-authorization'] = `Basic ${Buffer.from(credentials).toString('base64')}`;
  }

  static from(env: ProxyEnv, protocol: string): HttpProxy | undefined {
    const name = protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
    const text = proxySetting(env, name);
    if (!text) return undefined;
    const url = /[\r\n]/.test(text) ? null : URL.parse(text);
    if (!url) throw Object.assign(ERR_PROXY_INVALID_CONFIG(name), { cause: new TypeError('Invalid URL') });
    if (url.protocol !== 'http:' && url.protocol !== 'https:') throw ERR_PROXY_INVALID_CONFIG(name);
    return new HttpProxy(
      url,
      (proxySetting(env, 'NO_PROXY') ?? '')
        .toLowerCase()
        .split(',')
        .map((entry) => entry.trim()),
    );
  }

  serves({ host, port, socketPath }: ConnectOptions): boolean {
    const name = (host ?? 'localhost').toLowerCase();
    return !socketPath && !this.exclusions.some((entry) => excludes(entry, name, port));
  }

  connect({ timeout }: ConnectOptions): Transport {
    const isSecure = this.url.protocol === 'https:';
    const open: typeof connect = isSecure ? require(import('../../../io/tls/public')).tls.connect : connect;
    const host = this.url.hostname.replace(/^\[|\]$/g, '');
    return open({
      host,
      port: Number(this.url.port) || (isSecure ? 443 : 80),
      noDelay: true,
      timeout,
    }) as unknown as Transport;
  }

  tunnel(options: ConnectOptions & { tunnelHeaders?: object }, keepAlive: boolean, done: OnSocket): undefined {
    const target = authority(options.host ?? 'localhost', options.port as number, undefined);
    const headers = { host: target, ...(keepAlive && { 'proxy-connection': 'keep-alive' }), ...options.tunnelHeaders };
    const { timeout } = options;
    const request = new ClientRequest({
      method: 'CONNECT',
      path: target,
      headers: { ...headers, ...this.headers },
      setDefaultHeaders: false,
      timeout,
      createConnection: () => this.connect(options),
    });
    const via = this.url.origin;
    const refusal = (answer: string) =>
      ERR_PROXY_TUNNEL(`Failed to establish tunnel to ${target} via ${via}: ${answer}`);
    request.on('error', (error: TunnelFault) => {
      if (error.rawPacket)
        done(refusal(error.rawPacket.toString('latin1', 0, LONGEST_QUOTED_ANSWER).split(/[\r\n]/)[0]));
      else if (error.message === 'socket hang up')
        done(ERR_PROXY_TUNNEL('Connection to establish proxy tunnel ended unexpectedly'));
      else done(error);
    });
    request.on('timeout', () => {
      const error = ERR_PROXY_TUNNEL(`Connection to establish proxy tunnel timed out after ${timeout}ms`);
      request.destroy(Object.assign(error, { proxyTunnelTimeout: timeout }));
    });
    request.on('connect', (response: IncomingMessage, socket: Transport, head: Buffer) => {
      const { httpVersion, statusCode, statusMessage } = response;
      // The client speaks first in TLS, so bytes behind the head are not the target's.
      if (statusCode === 200 && head.length === 0) return done(null, socket.setTimeout(0));
      socket.destroy();
      done(Object.assign(refusal(`HTTP/${httpVersion} ${statusCode} ${statusMessage}`), { statusCode }));
    });
    request.end();
  }
}
