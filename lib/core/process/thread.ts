// Which thread this realm is. What belongs to the whole process is only the main thread's to change.

import { defineError } from '../errors/define';

export const ERR_WORKER_UNSUPPORTED_OPERATION = defineError(
  'ERR_WORKER_UNSUPPORTED_OPERATION',
  TypeError,
  (operation: string) => `${operation} is not supported in workers`,
);

export const thread = { isMain: true, id: 0 };

export function checkMainThread(operation: string): void {
  if (!thread.isMain) throw ERR_WORKER_UNSUPPORTED_OPERATION(operation);
}
