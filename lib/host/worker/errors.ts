import { defineError } from '../../core/errors/define';

const URL_HINTS: [prefix: string, hint: string][] = [
  ['file://', ' Wrap file:// URLs with `new URL`.'],
  ['data:text/javascript', ' Wrap data: URLs with `new URL`.'],
];

export const ERR_WORKER_PATH = defineError('ERR_WORKER_PATH', TypeError, (path: string) => {
  const hint = URL_HINTS.find(([prefix]) => path.startsWith(prefix))?.[1] ?? '';
  return `The worker script or module filename must be an absolute path or a relative path starting with './' or '../'.${hint} Received "${path}"`;
});
export const ERR_WORKER_NOT_RUNNING = defineError('ERR_WORKER_NOT_RUNNING', Error, 'Worker instance not running');
export const ERR_WORKER_UNSERIALIZABLE_ERROR = defineError(
  'ERR_WORKER_UNSERIALIZABLE_ERROR',
  Error,
  'Serializing an uncaught exception failed',
);
export const ERR_WORKER_MESSAGING_ERRORED = defineError(
  'ERR_WORKER_MESSAGING_ERRORED',
  Error,
  'The destination thread threw an error while processing the message',
);
export const ERR_WORKER_MESSAGING_FAILED = defineError(
  'ERR_WORKER_MESSAGING_FAILED',
  Error,
  'Cannot find the destination thread or listener',
);
export const ERR_WORKER_MESSAGING_SAME_THREAD = defineError(
  'ERR_WORKER_MESSAGING_SAME_THREAD',
  Error,
  'Cannot sent a message to the same thread',
);
export const ERR_WORKER_MESSAGING_TIMEOUT = defineError(
  'ERR_WORKER_MESSAGING_TIMEOUT',
  Error,
  'Sending a message to another thread timed out',
);
