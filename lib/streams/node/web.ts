// What Node streams need to know of web streams, without loading them.

import { lazy } from '../../core/library/lazy';

type Adapter = (stream: unknown, options?: unknown) => unknown;
type Kind = 'readable' | 'writable' | 'duplex';

export const webAdapters = lazy<Record<`${Kind}${'To' | 'From'}Web`, Adapter>>(
  () => require(import('../adapters/web')) as never,
);

// The readable-stream package looks for the same registered symbols.
/** Holds `{ promise }`, which settles when the web stream closes or fails, and takes no lock. */
export const kClosedPromise = Symbol.for('nodejs.webstream.isClosedPromise');
/** Holds a method that fails the web stream, as its controller's error() does. */
export const kFailStream = Symbol.for('nodejs.webstream.controllerErrorFunction');

export interface ObservableWebStream {
  [kClosedPromise]: { promise: Promise<void> };
  [kFailStream](error: unknown): void;
}
