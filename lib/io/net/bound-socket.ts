import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkBoolean, checkObject, checkString } from '../../core/errors/validate';
import * as native from '../../native/socket';
import { type AddressInfo, toAddressInfo, toPort } from './address';
import { type BindRequest, openBound } from './bind';
import { addressError, ERR_SOCKET_HANDLE_ADOPTED } from './errors';
import { isIP } from './ip';

interface BoundSocketOptions {
  host?: string;
  port?: number;
  path?: string;
  ipv6Only?: boolean;
  reusePort?: boolean;
}

function toRequest(options: BoundSocketOptions): BindRequest {
  checkObject(options, 'options');
  const { path, ipv6Only = false, reusePort = false } = options;
  if (path !== undefined) {
    checkString(path, 'options.path');
    if ([options.host, options.port, options.ipv6Only, options.reusePort].some((given) => given !== undefined))
      throw ERR_INVALID_ARG_VALUE(
        'options',
        options,
        'path is mutually exclusive with host, port, ipv6Only, and reusePort',
      );
    return { address: path };
  }
  checkBoolean(ipv6Only, 'options.ipv6Only');
  checkBoolean(reusePort, 'options.reusePort');
  const address = options.host ?? (ipv6Only ? '::' : '0.0.0.0');
  checkString(address, 'options.host');
  if (!isIP(address))
    throw ERR_INVALID_ARG_VALUE(
      'options.host',
      address,
      'must be a numeric IP address; net.BoundSocket does not perform DNS resolution',
    );
  return { address, port: toPort(options.port ?? 0, 'options.port'), ipv6Only, reusePort, reuseAddress: true };
}

/** Passes the descriptor to a Server or Socket. */
export let takeDescriptor: (bound: BoundSocket) => number;

/** A socket that is bound, and not yet a server or a client. */
export class BoundSocket {
  #fd: number | undefined;
  readonly #isPipe: boolean;

  static {
    takeDescriptor = (bound) => {
      const fd = bound.fd();
      bound.#fd = undefined;
      return fd;
    };
  }

  constructor(options: BoundSocketOptions = {}) {
    const request = toRequest(options);
    const fd = openBound(request);
    if (fd < 0) throw addressError(fd, 'bind', request.address, request.port);
    this.#fd = fd;
    this.#isPipe = request.port === undefined;
  }

  get isPipe(): boolean {
    return this.#isPipe;
  }

  address(): AddressInfo | string {
    const name = native.localName(this.fd());
    return toAddressInfo(name) ?? (name as native.SocketName)[0];
  }

  fd(): number {
    if (this.#fd === undefined) throw ERR_SOCKET_HANDLE_ADOPTED();
    return this.#fd;
  }

  close(): void {
    native.close(takeDescriptor(this));
  }

  [Symbol.dispose](): void {
    if (this.#fd !== undefined) this.close();
  }
}
