// Reads the arguments of server.listen().

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { nextTick } from '../../core/loop/ticks';
import { duplicate } from '../../native/socket';
import { isPath, toPort } from './address';
import type { BindRequest } from './bind';
import { BoundSocket, takeDescriptor } from './bound-socket';
import { Handle } from './handle';
import { isIP } from './ip';
import { dns, type LookupAddress } from './lookup';

export interface ListenOptions {
  port?: unknown;
  host?: string;
  path?: unknown;
  fd?: unknown;
  handle?: unknown;
  _handle?: unknown;
  backlog?: number;
  exclusive?: boolean;
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
  signal?: AbortSignal;
}

const DEFAULT_BACKLOG = 511;

export function toBacklog(options: ListenOptions, args: unknown[]): number {
  const given = [options.backlog, args[1], args[2]].map((value) => (typeof value === 'function' ? 0 : Number(value)));
  return Math.min(given.find((backlog) => backlog >= 1) ?? DEFAULT_BACKLOG, 2 ** 31 - 1) | 0;
}

export function sourceOf(options: ListenOptions): object {
  return Object(options._handle ?? options.handle ?? options);
}

function givenDescriptor(options: ListenOptions): number | undefined {
  const source = sourceOf(options);
  if (source instanceof BoundSocket) return takeDescriptor(source);
  // Its owner will still close its own.
  if (source instanceof Handle) return duplicate(source.fd);
  const { fd } = source as ListenOptions;
  return typeof fd === 'number' && fd >= 0 && fd === (fd | 0) ? fd : undefined;
}

/** The address of the result is still to be resolved, if it has a port. */
export function toBindRequest(options: ListenOptions, args: unknown[]): BindRequest {
  const fd = givenDescriptor(options);
  const exclusive = Boolean(options.exclusive || options.reusePort);
  // In a cluster worker, a bare number means a descriptor of the primary. A handle is this process's own.
  if (fd !== undefined) return { fd, exclusive: exclusive || 'close' in sourceOf(options) };

  const anyPort = args.length === 0 || typeof args[0] === 'function' || ('port' in options && options.port == null);
  const port = anyPort ? 0 : options.port;
  if (typeof port === 'number' || typeof port === 'string') {
    return {
      address: options.host || undefined,
      port: toPort(port, 'options.port'),
      ipv6Only: options.ipv6Only === true,
      reusePort: options.reusePort === true,
      reuseAddress: true,
      exclusive,
    };
  }
  if (isPath(options.path)) {
    if (options.path.startsWith('\0') && (options.readableAll || options.writableAll))
      throw ERR_INVALID_ARG_VALUE(
        'options',
        options,
        'can not set readableAll or writableAllt to true when path is abstract unix socket',
      );
    return {
      address: options.path,
      readableAll: options.readableAll === true,
      writableAll: options.writableAll === true,
      exclusive,
    };
  }
  const hasEither = 'port' in options || 'path' in options;
  throw ERR_INVALID_ARG_VALUE('options', options, hasEither ? 'is invalid' : 'must have the property "port" or "path"');
}

/** A link-local address cannot be bound without its zone, so any other is preferred. */
export function resolveHost(host: string, done: (error: Error | null, address?: string) => void): void {
  if (typeof host === 'string' && isIP(host)) {
    nextTick(done, null, host);
    return;
  }
  dns().lookup(host, { all: true }, (error, found) => {
    if (error) return done(error);
    const addresses = found as LookupAddress[];
    done(null, (addresses.find(({ address }) => !/^fe[89ab].:/i.test(address)) ?? addresses[0]).address);
  });
}
