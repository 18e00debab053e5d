// Which thread this realm is. What belongs to the whole process is only the main thread's to change.

import { ERR_WORKER_UNSUPPORTED_OPERATION } from './errors';

export const thread = { isMain: true, id: 0 };

export function checkMainThread(operation: string): void {
  if (!thread.isMain) throw ERR_WORKER_UNSUPPORTED_OPERATION(operation);
}
