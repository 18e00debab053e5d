// How a server or a datagram socket comes by its descriptor.

import { errorName, errorNumber } from '../../core/errors/system';
import * as native from '../../native/socket';
import type { DescriptorHandle } from './handle';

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

/** Comes with a descriptor that is shared with other processes, and whose file is not this one's to change. */
export interface Lease {
  /** Holds the descriptor if another process accepts from it, and passes connections to `server[kAdmit]`. */
  dealt: DescriptorHandle | undefined;
  /** 48 random bytes, the same in every process that shares the socket. TLS makes them its ticket keys. */
  secret: Uint8Array | undefined;
  /** To be called when the descriptor has been closed. */
  release(): void;
}

export type Obtained = (fdOrErrno: number, lease?: Lease) => void;

export const descriptorSource = {
  /** Set in a cluster worker. It answers later. */
  shared: undefined as ((owner: object, request: BindRequest, done: Obtained) => void) | undefined,

  obtain(owner: object, request: BindRequest, done: Obtained): void {
    if (this.shared && !request.exclusive) this.shared(owner, request, done);
    else done(openBound(request));
  },
};

/** For a descriptor that came after its owner had closed. */
export function discard(fdOrErrno: number, lease: Lease | undefined): void {
  if (lease?.dealt) lease.dealt.close();
  else if (fdOrErrno >= 0) native.close(fdOrErrno);
  lease?.release();
}
