import { defineError } from '../../core/errors/define';
import { inspectValue } from '../../core/errors/describe';
import { errnoError, type SystemError } from '../../core/errors/system';

export const ERR_CHILD_PROCESS_IPC_REQUIRED = defineError(
  'ERR_CHILD_PROCESS_IPC_REQUIRED',
  Error,
  "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio",
);
export const ERR_CHILD_PROCESS_STDIO_MAXBUFFER = defineError(
  'ERR_CHILD_PROCESS_STDIO_MAXBUFFER',
  RangeError,
  (stream: string) => `${stream} maxBuffer length exceeded`,
);
export const ERR_INVALID_SYNC_FORK_INPUT = defineError(
  'ERR_INVALID_SYNC_FORK_INPUT',
  TypeError,
  (input: unknown) =>
    `Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ${inspectValue(input)}`,
);
export const ERR_IPC_CHANNEL_CLOSED = defineError('ERR_IPC_CHANNEL_CLOSED', Error, 'Channel closed');
export const ERR_IPC_DISCONNECTED = defineError('ERR_IPC_DISCONNECTED', Error, 'IPC channel is already disconnected');
export const ERR_IPC_INVALID_MESSAGE = defineError(
  'ERR_IPC_INVALID_MESSAGE',
  Error,
  'The IPC channel has received a malformed message',
);
export const ERR_IPC_ONE_PIPE = defineError('ERR_IPC_ONE_PIPE', Error, 'Child process can have only one IPC pipe');
export const ERR_IPC_SYNC_FORK = defineError('ERR_IPC_SYNC_FORK', Error, 'IPC cannot be used with synchronous forks');

/** `args` has argv[0]. */
export function spawnError(errno: number, call: string, file: string, args: string[]): SystemError {
  return Object.assign(errnoError(errno, `${call} ${file}`), { path: file, spawnargs: args.slice(1) });
}
