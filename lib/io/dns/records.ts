// The shapes that node:dns gives to records.

import { FastBuffer } from '../../core/buffer/buffer';
import type { DnsRecord } from '../../native/dns';

type Fields = DnsRecord['fields'];

function text(bytes: Fields[number]): string {
  return new FastBuffer(bytes as ArrayBuffer).toString('latin1');
}

/** In the order that resolveAny() lists them. */
const DETAILS: Record<string, (fields: Fields, ttl: number) => Record<string, unknown>> = {
  A: ([address], ttl) => ({ address, ttl }),
  CNAME: ([value]) => ({ value }),
  AAAA: ([address], ttl) => ({ address, ttl }),
  MX: ([priority, exchange]) => ({ exchange, priority }),
  NS: ([value]) => ({ value }),
  TXT: (entries) => ({ entries: entries.map(text) }),
  SRV: ([priority, weight, port, name]) => ({ name, port, priority, weight }),
  NAPTR: ([order, preference, flags, service, regexp, replacement]) => ({
    flags,
    service,
    regexp,
    replacement,
    order,
    preference,
  }),
  PTR: ([value]) => ({ value }),
  SOA: ([nsname, hostmaster, serial, refresh, retry, expire, minttl]) => ({
    nsname,
    hostmaster,
    serial,
    refresh,
    retry,
    expire,
    minttl,
  }),
  TLSA: ([certUsage, selector, match, data]) => ({ certUsage, selector, match, data }),
  CAA: ([critical, tag, value]) => ({ critical, [tag as string]: text(value) }),
};

/** The record type that each method asks for. */
export const QUERY_TYPES = {
  resolve4: 'A',
  resolve6: 'AAAA',
  resolveAny: 'ANY',
  resolveCaa: 'CAA',
  resolveCname: 'CNAME',
  resolveMx: 'MX',
  resolveNaptr: 'NAPTR',
  resolveNs: 'NS',
  resolvePtr: 'PTR',
  resolveSoa: 'SOA',
  resolveSrv: 'SRV',
  resolveTlsa: 'TLSA',
  resolveTxt: 'TXT',
};

function detailsOf(records: DnsRecord[], type: string): Record<string, unknown>[] {
  return records.filter((record) => record.type === type).map(({ fields, ttl }) => DETAILS[type](fields, ttl));
}

/** The result of a query for `type`, or nothing for ENODATA. */
export function toAnswer(records: DnsRecord[], type: string, withTtl: boolean): unknown {
  if (type === 'ANY') {
    const all = Object.keys(DETAILS).flatMap((each) =>
      detailsOf(records, each).map((found) => ({ ...found, type: each })),
    );
    return all.length > 0 ? all : undefined;
  }
  const found = detailsOf(records, type);
  // As in Node, an alias of a name that lacks the type is an empty list for most types.
  if (found.length === 0) return records.length === 0 || ['CNAME', 'NS', 'PTR', 'SOA'].includes(type) ? undefined : [];
  switch (type) {
    case 'A':
    case 'AAAA':
      return withTtl ? found : found.map(({ address }) => address);
    case 'CNAME':
    case 'NS':
    case 'PTR':
      return found.map(({ value }) => value);
    case 'TXT':
      return found.map(({ entries }) => entries);
    case 'SOA':
      return found[0];
    case 'MX':
    case 'SRV':
    case 'CAA':
      return found.map((details) => ({ ...details, type }));
    default:
      return found;
  }
}
