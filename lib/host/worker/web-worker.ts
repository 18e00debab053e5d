// A Worker as the web has it, on top of node:worker_threads. types/worker.d.ts describes it.

import { exposeInterface } from '../../core/classes/web-interface';
import { Event } from '../../core/events/event';
import { kListenersChanged } from '../../core/events/registry';
import { defineEventHandler, EventTarget, registryOf } from '../../core/events/target';
import { MessageEvent } from '../../core/messaging/event';
import { resolve } from '../../core/path/posix';
import { URL } from '../../core/url/url';
import { kWebStyle } from './options';
import { portOf, Worker } from './worker';

class ErrorEvent extends Event {
  readonly message: string;

  constructor(readonly error: unknown) {
    super('error', { cancelable: true });
    this.message = Error.isError(error) ? error.message : String(error);
  }
}

function locate(script: unknown): unknown {
  if (typeof script !== 'string') return script;
  return /^(file|data):/.test(script) ? new URL(script) : resolve(script);
}

export class WebWorker extends EventTarget {
  readonly #thread: Worker;
  #isTerminated = false;

  readonly #relay = ({ type, data, ports }: MessageEvent): void => {
    if (!this.#isTerminated) this.dispatchEvent(MessageEvent.carrying(type, data, [...ports]));
  };

  constructor(script: unknown, options: { name?: string } = {}) {
    super();
    this.#thread = new Worker(locate(script), { name: options.name, [kWebStyle]: true });
    portOf(this.#thread).addEventListener('messageerror', this.#relay);
    this.#thread.on('error', (error: unknown) => {
      if (registryOf(this).count('error') === 0) throw error;
      this.dispatchEvent(new ErrorEvent(error));
    });
  }

  postMessage(value: unknown, transfer: unknown = undefined): void {
    this.#thread.postMessage(value, transfer);
  }

  terminate(): void {
    this.#isTerminated = true;
    this.#thread.terminate();
  }

  // Messages wait until someone listens for them.
  [kListenersChanged](type: string, count: number): void {
    if (type === 'message')
      portOf(this.#thread)[count > 0 ? 'addEventListener' : 'removeEventListener'](type, this.#relay);
  }
}
Object.defineProperty(WebWorker, 'name', { value: 'Worker' });
exposeInterface(WebWorker, 'Worker');
for (const type of ['message', 'messageerror', 'error']) defineEventHandler(WebWorker.prototype, type);
