import { defineError } from '../../core/errors/define';
import { errorName, systemErrors } from '../../core/errors/system';

export const ERR_SOCKET_BAD_TYPE = defineError(
  'ERR_SOCKET_BAD_TYPE',
  TypeError,
  'Bad socket type specified. Valid types are: udp4, udp6',
);
export const ERR_SOCKET_BAD_BUFFER_SIZE = defineError(
  'ERR_SOCKET_BAD_BUFFER_SIZE',
  TypeError,
  'Buffer size must be a positive integer',
);
export const ERR_SOCKET_ALREADY_BOUND = defineError('ERR_SOCKET_ALREADY_BOUND', Error, 'Socket is already bound');
export const ERR_SOCKET_DGRAM_NOT_RUNNING = defineError('ERR_SOCKET_DGRAM_NOT_RUNNING', Error, 'Not running');
export const ERR_SOCKET_DGRAM_IS_CONNECTED = defineError('ERR_SOCKET_DGRAM_IS_CONNECTED', Error, 'Already connected');
export const ERR_SOCKET_DGRAM_NOT_CONNECTED = defineError('ERR_SOCKET_DGRAM_NOT_CONNECTED', Error, 'Not connected');

const ERR_SOCKET_BUFFER_SIZE = defineError(
  'ERR_SOCKET_BUFFER_SIZE',
  Error,
  (cause: string) => `Could not get or set buffer size: ${cause}`,
);

export function bufferSizeError(errno: number, syscall: string): Error {
  const info = { errno, code: errorName(errno), message: systemErrors().get(errno)?.[1], syscall };
  const error = ERR_SOCKET_BUFFER_SIZE(`${syscall} returned ${info.code} (${info.message})`);
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  return Object.assign(error, { info, errno, syscall });
}
