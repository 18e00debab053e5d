// The text form of name servers.

import { canonicalIp } from '../../native/socket';
import { toPort } from '../net/address';
import { ERR_INVALID_IP_ADDRESS } from '../net/errors';
import { isIP } from '../net/ip';

const DNS_PORT = 53;

export interface NameServer {
  ip: string;
  port: number;
  /** The interface of a link-local address, with its "%". */
  zone: string;
}

/** Reads "1.2.3.4", "1.2.3.4:53", "::1", "[::1]" and "[::1]:53". */
export function parseServer(text: string): NameServer {
  const match = isIP(text) ? null : (/^\[([^\]]*)\](?::(\d+))?$/.exec(text) ?? /^([^:]*):(\d+)$/.exec(text));
  const [, address = text, port = DNS_PORT] = match ?? [];
  if (!isIP(address)) throw ERR_INVALID_IP_ADDRESS(text);
  return { ip: canonicalIp(address) as string, port: toPort(port) || DNS_PORT, zone: /%.*/.exec(address)?.[0] ?? '' };
}

function withPort({ ip, port }: NameServer): string {
  return ip.includes(':') ? `[${ip}]:${port}` : `${ip}:${port}`;
}

export function showServer(server: NameServer): string {
  return server.port === DNS_PORT ? server.ip : withPort(server);
}

/** c-ares lists servers with commas, and puts a zone after the port. */
export function toServerList(servers: NameServer[]): string {
  return servers.map((server) => withPort(server) + server.zone).join();
}

export function fromServerList(list: string): NameServer[] {
  return list === '' ? [] : list.split(',').map((text) => parseServer(text.split('%')[0]));
}
