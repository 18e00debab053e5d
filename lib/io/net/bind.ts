// Opens and binds the socket of a server or of a datagram socket.

import { errorName, errorNumber } from '../../core/errors/system';
import * as native from '../../native/socket';

export interface BindRequest {
  /** An IP address, or with no port the path of a Unix socket. With neither, `fd` is already bound. */
  address?: string;
  port?: number;
  fd?: number;
  /** If given, the address must be of this version. */
  ipVersion?: number;
  datagram?: boolean;
  reuseAddress?: boolean;
  reusePort?: boolean;
  ipv6Only?: boolean;
  backlog?: number;
  readableAll?: boolean;
  writableAll?: boolean;
  /** Not to be shared with other processes. */
  exclusive?: boolean;
  /** Set once the socket has turned out to be a service manager's, which then owns its file too. */
  activated?: boolean;
}

/** A port with no address is bound on all, and `request.address` then says how. `bind` may return a negative errno. */
export function onAnyAddress(request: BindRequest, bind: (address: string) => number): number {
  if (request.address !== undefined) return bind(request.address);
  request.address = '::';
  const result = bind(request.address);
  if (result >= 0 || !['EAFNOSUPPORT', 'EADDRNOTAVAIL'].includes(errorName(result))) return result;
  request.address = '0.0.0.0';
  return bind(request.address);
}

/** Returns a bound descriptor or a negative errno. */
export function openBound(request: BindRequest): number {
  return request.fd ?? onAnyAddress(request, (address) => openOn(address, request));
}

function openOn(address: string, request: BindRequest): number {
  const version = request.port === undefined ? 0 : native.ipVersion(address) || 4;
  if (version !== (request.ipVersion ?? version)) return errorNumber('EINVAL');
  const { port, datagram, reuseAddress, reusePort, ipv6Only } = request;
  const [fd, isActivated] = native.openBound(address, port, !!datagram, !!reuseAddress, !!reusePort, !!ipv6Only);
  if (isActivated) request.activated = true;
  return fd;
}

/** The file that a Unix socket makes, unless its name is abstract. */
export function fileOf({ address, port, activated }: BindRequest): string | undefined {
  return port === undefined && !activated && !address?.startsWith('\0') ? address : undefined;
}
