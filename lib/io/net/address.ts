import type { SocketName } from '../../native/socket';
import { ERR_SOCKET_BAD_PORT } from './errors';

export interface AddressInfo {
  address: string;
  family: string;
  port: number;
}

/** Nothing for an errno or a Unix socket. */
export function toAddressInfo(name: SocketName | number): AddressInfo | undefined {
  if (typeof name === 'number' || name[1] === 0) return undefined;
  return { address: name[0], family: name[1] === 4 ? 'IPv4' : 'IPv6', port: name[2] };
}

/** A port may be written as a string. */
export function toPort(port: unknown, name = 'Port', allowZero = true): number {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  const number = isNumeric ? Number(port) : Number.NaN;
  if (Number.isInteger(number) && number >= (allowZero ? 0 : 1) && number <= 0xffff) return number;
  throw ERR_SOCKET_BAD_PORT(name, port, allowZero);
}

/** Whether a string given in place of a port names a Unix socket. */
export function isPath(value: unknown): value is string {
  return typeof value === 'string' && !(Number(value) >= 0);
}

type Callback = (...args: unknown[]) => void;

/** Reads the forms that connect() and listen() share: (options), (path) and (port, host), then a callback. */
export function readEndpoint<Options>(args: ArrayLike<unknown>): [Options, Callback | null] {
  const { 0: first, 1: second } = args;
  const last = args[args.length - 1];
  let options: unknown = first;
  if (args.length === 0) options = {};
  else if (isPath(first)) options = { path: first };
  else if (typeof first !== 'object' || first === null)
    options = typeof second === 'string' ? { port: first, host: second } : { port: first };
  return [options as Options, typeof last === 'function' ? (last as Callback) : null];
}

const kNormalized = Symbol('normalizedArgs');

/** Tracers that wrap Socket.prototype.connect tell such a pair from a script's own arguments by its symbol. */
export function markedEndpoint<Options>(args: ArrayLike<unknown>): [Options, Callback | null] {
  return Object.assign(readEndpoint<Options>(args), { [kNormalized]: true });
}
