// Lookups by the system's resolver, on the thread pool.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { type AnyFunction, checkBoolean, checkNumber, checkOneOf, checkString } from '../../core/errors/validate';
import { optionValue } from '../../core/library/options';
import { captureContext, enterContext } from '../../core/loop/context';
import { execution } from '../../core/loop/execution';
import { nextTick } from '../../core/loop/ticks';
import { Queue } from '../../core/util/queue';
import * as native from '../../native/dns';
import { toPort } from '../net/address';
import { isIP } from '../net/ip';
import type { LookupAddress } from '../net/lookup';
import { dnsError } from './errors';
import { toAsciiName } from './names';
import { traced } from './trace';

export interface LookupOptions {
  family?: number | string;
  hints?: number;
  all?: boolean;
  order?: string;
  verbatim?: boolean;
}

export interface HostQuery {
  family: number;
  hints: number;
  all: boolean;
  order: string;
}

export type Done<T> = (error: Error | null, result?: T) => void;

const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];
let defaultOrder: string | undefined;

export function getDefaultResultOrder(): string {
  return defaultOrder ?? optionValue('--dns-result-order') ?? 'verbatim';
}

export function setDefaultResultOrder(order: string): void {
  checkOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

/** Checks all but that the name is there, which the two forms of lookup() report differently. */
export function toHostQuery(hostname: unknown, given: LookupOptions | number | null | undefined): HostQuery {
  if (hostname) checkString(hostname, 'hostname');
  if (typeof hostname === 'string' && hostname.includes('\0'))
    throw ERR_INVALID_ARG_VALUE('hostname', hostname, 'must be a string without null bytes');
  if (typeof given === 'number') checkOneOf(given, 'family', [0, 4, 6]);
  else if (given !== undefined && typeof given !== 'object')
    throw ERR_INVALID_ARG_TYPE('options', ['integer', 'object'], given);
  const options: LookupOptions = typeof given === 'number' ? { family: given } : (given ?? {});

  const hints = options.hints ?? 0;
  checkNumber(hints, 'options.hints');
  if (hints & ~(native.AI_ADDRCONFIG | native.AI_ALL | native.AI_V4MAPPED)) throw ERR_INVALID_ARG_VALUE('hints', hints);
  const family = options.family === 'IPv4' ? 4 : options.family === 'IPv6' ? 6 : (options.family ?? 0);
  checkOneOf(family, 'options.family', [0, 4, 6]);
  const all = options.all ?? false;
  checkBoolean(all, 'options.all');
  let order = getDefaultResultOrder();
  if (options.verbatim != null) {
    checkBoolean(options.verbatim, 'options.verbatim');
    order = options.verbatim ? 'verbatim' : 'ipv4first';
  }
  order = options.order ?? order;
  checkOneOf(order, 'options.order', ORDERS);
  return { family, hints: hints | 0, all, order };
}

// A name server that is down must not take every thread from the file system, so lookups get half.
const waiting = new Queue<() => void>();
let vacancies: number | undefined;

function onPool<T>(
  type: string,
  start: (finish: (error: Error | null, result: T) => void) => void,
  callback: (result: T) => void,
): void {
  vacancies ??= Math.ceil((Math.max(Number(process.env.UV_THREADPOOL_SIZE), 0) || 4) / 2);
  const context = captureContext();
  // Now, because one that has to wait starts inside another's callback.
  const done = execution.observer?.scheduled(type, {}, callback as AnyFunction, true) ?? callback;
  const run = () =>
    start((_, result) => {
      if (waiting.size > 0) waiting.shift()?.();
      else (vacancies as number)++;
      enterContext(context);
      done(result);
    });
  if (vacancies === 0) {
    waiting.push(run);
  } else {
    vacancies--;
    run();
  }
}

export function lookUpHost(hostname: string, query: HostQuery, callback: Done<LookupAddress[]>): void {
  if (!hostname) throw ERR_INVALID_ARG_VALUE('hostname', hostname, 'must be a non-empty string');
  const literal = isIP(hostname);
  if (literal) {
    nextTick(callback, null, [{ address: hostname, family: literal }]);
    return;
  }
  const name = toAsciiName(hostname);
  const { family, hints, order } = query;
  const done = traced('lookup', callback, (found) => ({
    hostname,
    family,
    hints,
    verbatim: order === 'verbatim',
    order,
    addresses: found.map(({ address }) => address),
  }));
  onPool<string[] | number>(
    'GETADDRINFOREQWRAP',
    (finish) => native.lookUpHost(name, family, hints, finish),
    (found) => {
      if (typeof found === 'number') return done(dnsError(found, 'getaddrinfo', hostname));
      const addresses = found.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
      if (order !== 'verbatim') {
        const direction = order === 'ipv4first' ? 1 : -1;
        addresses.sort((a, b) => (a.family - b.family) * direction);
      }
      done(null, addresses);
    },
  );
}

/** Returns the port as a number. */
export function checkService(address: unknown, port: unknown): number {
  if (typeof address !== 'string' || !isIP(address)) throw ERR_INVALID_ARG_VALUE('address', address);
  return toPort(port);
}

export function lookUpService(
  address: string,
  port: number,
  callback: Done<{ hostname: string; service: string }>,
): void {
  const done = traced('lookupService', callback, (found) => ({ host: address, port, ...found }));
  onPool<[string, string] | number>(
    'GETNAMEINFOREQWRAP',
    (finish) => native.lookUpService(address, port, finish),
    (found) => {
      if (typeof found === 'number') done(dnsError(found, 'getnameinfo', address));
      else done(null, { hostname: found[0], service: found[1] });
    },
  );
}
