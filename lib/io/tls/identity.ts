// Whether a certificate is for the host that was asked for (RFC 6125).

import { lazy } from '../../core/library/lazy';
import { isIP } from '../net/ip';
import { ERR_TLS_CERT_ALTNAME_FORMAT, ERR_TLS_CERT_ALTNAME_INVALID } from './errors';
import { listOf } from './input';

const addresses = lazy(() => require(import('../net/socket-address')));

export interface PeerCertificate {
  subject?: { CN?: string | string[] };
  subjectaltname?: string;
  issuerCertificate?: PeerCertificate;
}

/** A value with a comma or a quote in it is written as a JSON string, so that it cannot pass for two names. */
function readAltNames(list: string): [kind: string, value: string][] {
  return Array.from(list.matchAll(/(?:[^",]|,(?! )|"(?:[^"\\]|\\.)*"|")+/g), ([entry]) => {
    const name = entry.trimStart();
    const kind = name.split(':', 1)[0];
    const value = name.slice(kind.length + 1);
    if (!value.includes('"') || (kind !== 'DNS' && kind !== 'IP Address')) return [kind, value];
    try {
      return [kind, JSON.parse(value)];
    } catch {
      throw ERR_TLS_CERT_ALTNAME_FORMAT();
    }
  });
}

/** Only ASCII is folded: Unicode's rules would make different names equal. */
function labelsOf(name: string): string[] {
  return name
    .replace(/\.$/, '')
    .replace(/[A-Z]+/g, (letters) => letters.toLowerCase())
    .split('.');
}

function covers(pattern: string, host: string): boolean {
  if (!/^[!-\x7f]+$/.test(pattern)) return false;
  const [first, ...domain] = labelsOf(pattern);
  const [label, ...hostDomain] = labelsOf(host);
  if (first === '' || domain.includes('') || domain.join('.') !== hostDomain.join('.')) return false;
  if (domain.length !== hostDomain.length) return false;
  if (!first.includes('*') || first.includes('xn--')) return first === label;
  const [before, after, extra] = first.split('*');
  if (extra !== undefined || domain.length < 2) return false;
  return label !== '' && label.length >= first.length - 1 && label.startsWith(before) && label.endsWith(after);
}

function canonicalAddress(address: string): string {
  return isIP(address) === 6 ? new (addresses().SocketAddress)({ address, family: 'ipv6' }).address : address;
}

function mismatch(host: string, { subject, subjectaltname }: PeerCertificate): string | undefined {
  const altNames = readAltNames(subjectaltname ?? '');
  const named = (wanted: string) => altNames.filter(([kind]) => kind === wanted).map(([, value]) => value);
  if (isIP(host)) {
    const listed = named('IP Address').map((address) => (isIP(address) ? canonicalAddress(address) : ''));
    if (listed.includes(canonicalAddress(host))) return undefined;
    return `IP: ${host} is not in the cert's list: ${listed.join(', ')}`;
  }
  // Other full stops become dots on the way to DNS, so they must not hide inside a wildcard's label.
  const dotted = host.replace(/[\u3002\uff0e\uff61]/g, '.');
  const isCovered = (patterns: readonly string[]) => patterns.some((pattern) => covers(pattern, dotted));
  const names = named('DNS');
  if (names.length > 0)
    return isCovered(names) ? undefined : `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  if (!subject?.CN) return 'Cert does not contain a DNS name';
  return isCovered(listOf(subject.CN)) ? undefined : `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

export function checkServerIdentity(hostname: string, cert: PeerCertificate): Error | undefined {
  const host = `${hostname}`.replace(/\.$/, '');
  const reason = mismatch(host, cert);
  return reason === undefined ? undefined : Object.assign(ERR_TLS_CERT_ALTNAME_INVALID(reason), { reason, host, cert });
}
