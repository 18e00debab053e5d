// `for await` over a Readable.

import { checkObject } from '../../core/errors/validate';
import { destroy } from './destroy';
import { combineErrors } from './errors';
import { finished } from './finished';
import { readableAround } from './readable-from';
import type { AnyStream } from './types';

export function iterate(
  source: AnyStream,
  options: { destroyOnReturn?: boolean } | undefined,
): AsyncGenerator<unknown, void> {
  if (options !== undefined) checkObject(options, 'options');
  const stream = typeof source.read === 'function' ? source : readableAround(source, { objectMode: true });
  return Object.assign(chunksOf(stream, options?.destroyOnReturn !== false), { stream });
}

async function* chunksOf(stream: AnyStream, destroyOnReturn: boolean): AsyncGenerator<unknown, void> {
  let isDone = false;
  let failure: unknown;
  let wake: (() => void) | undefined;
  const sleep = (resolve: () => void) => {
    wake = resolve;
  };
  const onReadable = () => {
    wake?.();
    wake = undefined;
  };
  stream.on('readable', onReadable);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    isDone = true;
    failure = combineErrors(failure, error);
    onReadable();
  });

  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read?.();
      if (chunk !== null) yield chunk;
      else if (failure) throw failure;
      else if (isDone) return;
      else await new Promise<void>(sleep);
    }
  } catch (error) {
    failure = combineErrors(failure, error);
    isDone = true;
    throw failure;
  } finally {
    const isOurs = (failure || destroyOnReturn) && (!isDone || stream._readableState?.autoDestroy);
    if (isOurs) {
      destroy(stream, null);
    } else {
      stream.removeListener('readable', onReadable);
      // An HTTP/2 stream emits 'error' after 'aborted', and that failure has been thrown here already.
      if (!failure) stopWatching();
    }
  }
}
