declare module 'gyre:worker' {
  import type { Transferable } from 'node:worker_threads';

  type Transfer = readonly Transferable[] | { transfer?: readonly Transferable[] };

  export interface WorkerErrorEvent extends Event {
    /** What the worker threw. An error keeps its built-in class, its properties and its `cause`. */
    readonly error: unknown;
    readonly message: string;
  }

  /** Runs a script on another thread. It keeps the process running until it ends or is terminated. */
  export class Worker extends EventTarget {
    /** `script` is a path, from the working directory if it is relative, or a `file:` or `data:` URL. */
    constructor(script: string | URL, options?: { name?: string });

    /** The value is in `event.data`. Messages wait until there is a listener. */
    onmessage: ((event: MessageEvent) => void) | null;
    onmessageerror: ((event: MessageEvent) => void) | null;
    /** An uncaught error ends the worker. With no listener, it is uncaught in this thread too. */
    onerror: ((event: WorkerErrorEvent) => void) | null;

    postMessage(value: unknown, transfer?: Transfer): void;
    /** Stops the worker, even in the middle of a loop. No more of its messages are delivered. */
    terminate(): void;
  }

  /** The globals inside such a worker: `declare const self: WorkerScope`. */
  export interface WorkerScope extends EventTarget {
    readonly self: WorkerScope;
    onmessage: ((event: MessageEvent) => void) | null;
    onmessageerror: ((event: MessageEvent) => void) | null;
    postMessage(value: unknown, transfer?: Transfer): void;
    /** Ends the worker once the running callback returns. */
    close(): void;
  }
}
