import type { Readable } from '../../streams/node/readable';
import type { Writable } from '../../streams/node/writable';

/** Where a worker's standard streams and its last error go. */
export interface Parent {
  openInput(): Readable;
  openOutput(fd: 1 | 2): Writable;
  flush(): void;
  report(error: unknown): void;
}

/** Undefined on the main thread. */
export let parent: Parent | undefined;

export function setParent(link: Parent): void {
  parent = link;
}
