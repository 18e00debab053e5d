import { defineError } from '../../core/errors/define';

export const ERR_DIR_CLOSED = defineError('ERR_DIR_CLOSED', Error, 'Directory handle was closed');
export const ERR_DIR_CONCURRENT_OPERATION = defineError(
  'ERR_DIR_CONCURRENT_OPERATION',
  Error,
  'Cannot do synchronous work on directory handle with concurrent asynchronous operations',
);
export const ERR_FS_WATCH_QUEUE_OVERFLOW = defineError(
  'ERR_FS_WATCH_QUEUE_OVERFLOW',
  Error,
  (limit: number) => `fs.watch() queued more than ${limit} events`,
);
export const ERR_NO_TEMPORAL = defineError(
  'ERR_NO_TEMPORAL',
  TypeError,
  'Temporal is not supported in this environment',
);
export const ERR_NOT_A_FILE_HANDLE = defineError(
  'ERR_INTERNAL_ASSERTION',
  Error,
  'handle must be an instance of FileHandle',
);
