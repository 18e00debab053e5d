// The private members of net.Socket, for @mswjs/interceptors, and so msw and nock.

import { lazy } from '../core/library/lazy';
import { Socket } from '../io/net/socket';
import { kTouch } from '../io/net/symbols';

const intercepted = lazy(() => require(import('./intercepted-socket')));

Object.defineProperties(Socket.prototype, {
  _unrefTimer: {
    configurable: true,
    writable: true,
    value(this: Socket): void {
      this[kTouch]();
    },
  },
  // No write passes through this until a script replaces it.
  _writeGeneric: {
    configurable: true,
    get: () => intercepted().writeGeneric,
    set(this: Socket, replacement: unknown) {
      intercepted().intercept(this, replacement);
    },
  },
});
