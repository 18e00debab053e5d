import { defineError } from '../../core/errors/define';
import { errorName } from '../../core/errors/system';

export const ERR_DNS_SET_SERVERS_FAILED = defineError(
  'ERR_DNS_SET_SERVERS_FAILED',
  Error,
  (reason: string, servers: unknown) => `c-ares failed to set servers: "${reason}" [${servers}]`,
);

/** "queryA ENOTFOUND example.org". The cause is a code of c-ares or a negative errno. */
export function dnsError(cause: string | number, syscall: string, hostname: string): Error {
  const errno = typeof cause === 'number' ? cause : undefined;
  const name = typeof cause === 'number' ? errorName(cause) : cause;
  const code = name === 'EAI_NONAME' || name === 'EAI_NODATA' ? 'ENOTFOUND' : name;
  const error = Object.assign(new Error(`${syscall} ${code}${hostname ? ` ${hostname}` : ''}`), {
    errno,
    code,
    syscall,
  });
  return hostname ? Object.assign(error, { hostname }) : error;
}

const NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT EOF
  FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`;

/** `dns.NOTFOUND` is "ENOTFOUND". */
export const errorCodes = Object.fromEntries(
  NAMES.split(/\s+/).map((name) => [name, name === 'EOF' ? name : `E${name}`]),
);
