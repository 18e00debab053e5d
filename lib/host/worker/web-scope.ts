// The globals of a worker that gyre:worker started. No other thread has them.

import type { MessagePort } from '../../core/messaging/port';
import { self } from '../process/self';

export function installWebScope(): void {
  const port = self.parentPort as MessagePort;
  Object.assign(globalThis, {
    self: globalThis,
    postMessage: port.postMessage.bind(port),
    addEventListener: port.addEventListener.bind(port),
    removeEventListener: port.removeEventListener.bind(port),
    dispatchEvent: port.dispatchEvent.bind(port),
    close: () => void process.nextTick(process.exit),
  });
  for (const name of ['onmessage', 'onmessageerror']) {
    Object.defineProperty(globalThis, name, {
      get: () => Reflect.get(port, name),
      set: (handler) => Reflect.set(port, name, handler),
      enumerable: true,
      configurable: true,
    });
  }
}
