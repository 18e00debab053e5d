// The part of construction that Readable, Writable and Duplex share.

import { initEmitter } from '../../core/events/emitter';
import { streamTable } from '../../core/events/listener-table';
import { lazy } from '../../core/library/lazy';
import { construct, type Managed } from './lifecycle';
import type { StreamOptions } from './types';

const aborting = lazy(() => require(import('./abort')));

/** Runs once the stream has its state. `ready` is called when a _construct() has succeeded. */
export function setUp<S extends Managed>(
  stream: S,
  options: StreamOptions | undefined,
  ready: (stream: S) => void,
): void {
  initEmitter(stream, options, streamTable);
  if (options) {
    if (typeof options.destroy === 'function') stream._destroy = options.destroy;
    if (typeof options.construct === 'function') stream._construct = options.construct;
    if (options.signal) aborting().addAbortSignal(options.signal, stream);
  }
  if (typeof stream._construct === 'function') construct(stream, ready);
}
