import { defineError } from '../../core/errors/define';
import { describeType } from '../../core/errors/describe';
import { errnoError, errorName, type SystemError, systemErrors } from '../../core/errors/system';

export const ERR_SOCKET_BAD_PORT = defineError(
  'ERR_SOCKET_BAD_PORT',
  RangeError,
  (name: string, port: unknown, allowZero: boolean) =>
    `${name} should be ${allowZero ? '>=' : '>'} 0 and < 65536. Received ${describeType(port)}.`,
);
export const ERR_SOCKET_CLOSED = defineError('ERR_SOCKET_CLOSED', Error, 'Socket is closed');
export const ERR_SOCKET_CLOSED_BEFORE_CONNECTION = defineError(
  'ERR_SOCKET_CLOSED_BEFORE_CONNECTION',
  Error,
  'Socket closed before the connection was established',
);
export const ERR_SOCKET_CONNECTION_TIMEOUT = defineError(
  'ERR_SOCKET_CONNECTION_TIMEOUT',
  Error,
  'Socket connection timeout',
);
export const ERR_SOCKET_HANDLE_ADOPTED = defineError(
  'ERR_SOCKET_HANDLE_ADOPTED',
  Error,
  'The bound socket has already been adopted by a server or socket',
);
export const ERR_SERVER_ALREADY_LISTEN = defineError(
  'ERR_SERVER_ALREADY_LISTEN',
  Error,
  'Listen method has been called more than once without closing.',
);
export const ERR_SERVER_NOT_RUNNING = defineError('ERR_SERVER_NOT_RUNNING', Error, 'Server is not running.');
export const ERR_INVALID_FD_TYPE = defineError(
  'ERR_INVALID_FD_TYPE',
  TypeError,
  (type: string) => `Unsupported fd type: ${type.toUpperCase()}`,
);
export const ERR_INVALID_HANDLE_TYPE = defineError(
  'ERR_INVALID_HANDLE_TYPE',
  TypeError,
  'This handle type cannot be sent',
);
export const ERR_INVALID_IP_ADDRESS = defineError(
  'ERR_INVALID_IP_ADDRESS',
  TypeError,
  (address: unknown) => `Invalid IP address: ${address}`,
);
export const ERR_INVALID_ADDRESS = defineError('ERR_INVALID_ADDRESS', Error, 'Invalid socket address');
export const ERR_INVALID_ADDRESS_FAMILY = defineError(
  'ERR_INVALID_ADDRESS_FAMILY',
  RangeError,
  (family: unknown, host: string, port: unknown) => `Invalid address family: ${family} ${host}:${port}`,
);
export const ERR_IP_BLOCKED = defineError(
  'ERR_IP_BLOCKED',
  Error,
  (ip: string) => `IP(${ip}) is blocked by net.BlockList`,
);

function describePlace(address: string | undefined, port: number | undefined): string | undefined {
  return port !== undefined && port > 0 ? `${address}:${port}` : address;
}

function withPlace(error: SystemError, address: string | undefined, port: number | undefined): SystemError {
  error.address = address;
  if (port) error.port = port;
  return error;
}

/** "connect ECONNREFUSED 127.0.0.1:80". */
export function addressError(errno: number, syscall: string, address?: string, port?: number): SystemError {
  return withPlace(errnoError(errno, syscall, describePlace(address, port)), address, port);
}

/** "listen EADDRINUSE: address already in use 127.0.0.1:80". */
export function listenError(errno: number, address?: string, port?: number): SystemError {
  const syscall = 'listen';
  const code = errorName(errno);
  const place = describePlace(address, port);
  const error = new Error(`${syscall} ${code}: ${systemErrors().get(errno)?.[1]}${place ? ` ${place}` : ''}`);
  return withPlace(Object.assign(error, { code, errno, syscall }), address, port);
}

/** Returns a result that is not a negative errno, and throws one that is. */
export function checkStatus(status: number, syscall: string): number {
  if (status < 0) throw errnoError(status, syscall);
  return status;
}

/** The peer left before the exchange was over. */
export function connectionReset(message: 'aborted' | 'socket hang up'): Error {
  return Object.assign(new Error(message), { code: 'ECONNRESET' });
}
