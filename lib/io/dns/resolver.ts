// What the callback and promise forms of Resolver share.

import { allowProxies, unproxied } from '../../core/classes/proxied';
import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { errorNumber } from '../../core/errors/system';
import { checkArray, checkInt32, checkString, checkUint32 } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import * as native from '../../native/dns';
import { close, type ResourceId } from '../../native/resource';
import { isIP } from '../net/ip';
import { dnsError, ERR_DNS_SET_SERVERS_FAILED, errorCodes } from './errors';
import { type Done, getDefaultResultOrder, setDefaultResultOrder } from './lookup';
import { toAsciiName } from './names';
import { QUERY_TYPES, toAnswer } from './records';
import { fromServerList, type NameServer, parseServer, showServer, toServerList } from './servers';
import { traced } from './trace';

export interface ResolverOptions {
  timeout?: number;
  tries?: number;
  maxTimeout?: number;
}

// A query's callback holds its channel, so only an idle one is collected.
const abandoned = lazy(() => new FinalizationRegistry<ResourceId>(close));

/** A native resolver: its servers, and its queries in flight. */
class DnsChannel {
  readonly #id: ResourceId;
  #servers: NameServer[] | undefined;
  #pending = 0;

  constructor(options?: ResolverOptions | null) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = options ?? {};
    checkInt32(timeout, 'options.timeout', -1);
    checkInt32(tries, 'options.tries', 1);
    checkUint32(maxTimeout, 'options.maxTimeout');
    this.#id = native.open(timeout || 1, tries, Math.min(maxTimeout, 2 ** 31 - 1));
    abandoned().register(this, this.#id);
  }

  query(name: string, type: string, withTtl: boolean, callback: Done<unknown>): void {
    const syscall = `query${type[0]}${type.slice(1).toLowerCase()}`;
    const done = traced(syscall, callback, (result) => ({ host: name, ttl: withTtl, result }));
    native.query(this.#id, toAsciiName(name), type, (error, records) => {
      this.#pending--;
      const answer = error ? undefined : toAnswer(records, type, withTtl);
      if (answer) done(null, answer);
      else done(dnsError(error || 'ENODATA', syscall, name));
    });
    this.#pending++;
  }

  reverse(ip: string, done: Done<unknown>): void {
    if (!isIP(ip)) throw dnsError(errorNumber('EINVAL'), 'getHostByAddr', ip);
    native.reverse(this.#id, ip, (error, records) => {
      this.#pending--;
      if (error) done(dnsError(error, 'getHostByAddr', ip));
      else done(null, [...new Set(records.map(({ fields }) => fields[0]))]);
    });
    this.#pending++;
  }

  cancel(): void {
    native.cancel(this.#id);
  }

  getServers(): string[] {
    return [...new Set((this.#servers ?? fromServerList(native.servers(this.#id))).map(showServer))];
  }

  setServers(given: unknown): void {
    checkArray(given, 'servers');
    const servers: NameServer[] = [];
    given.forEach((text, index) => {
      checkString(text, `servers[${index}]`);
      servers.push(parseServer(text));
    });
    if (this.#pending > 0) throw ERR_DNS_SET_SERVERS_FAILED('There are pending queries.', given);
    native.setServers(this.#id, toServerList(servers));
    this.#servers = servers;
  }

  setLocalAddress(first: unknown, second: unknown): void {
    checkString(first, 'ipv4');
    if (second !== undefined) checkString(second, 'ipv6');
    if (!isIP(first)) throw ERR_INVALID_ARG_VALUE('ipv4', first, 'must be an IP address');
    const other = second ?? (isIP(first) === 4 ? '::' : '0.0.0.0');
    if (!isIP(other) || isIP(other) === isIP(first))
      throw ERR_INVALID_ARG_VALUE('ipv6', other, 'must be an IP address of the other family');
    native.setLocalAddress(this.#id, first);
    native.setLocalAddress(this.#id, other);
  }
}

let defaultChannel: DnsChannel | undefined;

/** The channel of a Resolver; for anything else, the one behind the module's own functions. */
let channelOf: (owner: unknown) => DnsChannel;

class ResolverBase {
  readonly #channel: DnsChannel;

  static {
    channelOf = (owner) => {
      if (owner instanceof ResolverBase) return unproxied(owner).#channel;
      defaultChannel ??= new DnsChannel();
      return defaultChannel;
    };
  }

  constructor(options?: ResolverOptions) {
    this.#channel = new DnsChannel(options);
  }

  cancel(): void {
    this.#channel.cancel();
  }

  getServers(): string[] {
    return this.#channel.getServers();
  }

  setServers(servers: string[]): void {
    this.#channel.setServers(servers);
  }

  setLocalAddress(ipv4: string, ipv6?: string): void {
    this.#channel.setLocalAddress(ipv4, ipv6);
  }
}
allowProxies(ResolverBase);

function getServers(): string[] {
  return channelOf(undefined).getServers();
}

/** Queries in flight go on with the servers that they had. */
function setServers(servers: string[]): void {
  const channel = new DnsChannel();
  channel.setServers(servers);
  defaultChannel = channel;
}

type Ask = (done: Done<unknown>) => void;
type Method = (this: unknown, name: string, ...rest: unknown[]) => unknown;

/**
 * Makes what node:dns and node:dns/promises have in common: Resolver, resolve4(), reverse() and the rest.
 * `deliver` turns a query and the arguments after the name into a callback's call or a promise.
 */
export function resolverMembers(deliver: (ask: Ask, rest: unknown[]) => unknown) {
  const query = (owner: unknown, type: string, name: string, rest: unknown[]) => {
    checkString(name, 'name');
    const withTtl = Boolean((rest[0] as { ttl?: boolean } | undefined)?.ttl);
    return deliver((done) => channelOf(owner).query(name, type, withTtl, done), rest);
  };
  const methods: Record<string, Method> = {
    resolve(name, ...rest) {
      const type = rest[0] === undefined || typeof rest[0] === 'function' ? 'A' : rest[0];
      checkString(type, 'rrtype');
      if (!Object.values(QUERY_TYPES).includes(type)) throw ERR_INVALID_ARG_VALUE('rrtype', type);
      return query(this, type, name, rest);
    },
    reverse(ip, ...rest) {
      checkString(ip, 'name');
      return deliver((done) => channelOf(this).reverse(ip, done), rest);
    },
  };
  for (const [key, type] of Object.entries(QUERY_TYPES)) {
    methods[key] = function (name, ...rest) {
      return query(this, type, name, rest);
    };
    Object.defineProperty(methods[key], 'name', { value: key });
  }
  class Resolver extends ResolverBase {}
  Object.assign(Resolver.prototype, methods);
  return { Resolver, getDefaultResultOrder, setDefaultResultOrder, getServers, setServers, ...errorCodes, ...methods };
}
