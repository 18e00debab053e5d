import { AbortError } from '../../core/errors/common';
import { nextTick } from '../../core/loop/ticks';
import { isClientRequest, isServerRequest } from './kinds';
import { isDestroyed, isReadable, isWritable, markDestroyed } from './status';
import type { AnyStream } from './types';

/** Destroys a stream of any make. One that was not done yet gets an AbortError if no `reason` is given. */
export function destroy(target: unknown, reason?: unknown): void {
  if (!target || isDestroyed(target)) return;
  const stream = target as AnyStream & { close?(): void };
  const error = reason || (isReadable(stream) || isWritable(stream) ? new AbortError() : reason);

  if (isServerRequest(target)) {
    // The connection is kept, so that the server can still answer.
    target.socket = null;
    stream.destroy?.(error);
  } else if (isClientRequest(target)) {
    target.abort();
  } else if (isClientRequest(stream.req)) {
    stream.req.abort();
  } else if (typeof stream.destroy === 'function') {
    stream.destroy(error);
  } else if (typeof stream.close === 'function') {
    stream.close();
  } else {
    nextTick(() => {
      if (error) stream.emit('error', error);
      nextTick(() => stream.emit('close'));
    });
  }
  if (!stream.destroyed) markDestroyed(stream);
}
