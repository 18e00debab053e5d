// Which thread this realm is. What belongs to the whole process is only the main thread's to change.

import { ERR_WORKER_UNSUPPORTED_OPERATION } from '../../host/process/errors';
import type { Readable } from '../../streams/node/readable';
import type { Writable } from '../../streams/node/writable';

/** Where a worker's standard streams and its last error go. */
export interface Parent {
  openInput(): Readable;
  openOutput(fd: 1 | 2): Writable;
  flush(): void;
  report(error: unknown): void;
}

export const thread = { isMain: true, id: 0, parent: undefined as Parent | undefined };

export function checkMainThread(operation: string): void {
  if (!thread.isMain) throw ERR_WORKER_UNSUPPORTED_OPERATION(operation);
}
