import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { abortErrorOf, addAbortListener, requireAbortSignal } from '../../core/events/abort-listener';
import { finished } from './finished';
import { isNodeStream, isWebStream } from './kinds';
import { kFailStream, type ObservableWebStream } from './web';

/** Destroys the stream when the signal aborts. */
export function addAbortSignal<T>(signal: AbortSignal, stream: T): T {
  requireAbortSignal(signal, 'signal');
  if (!isNodeStream(stream) && !isWebStream(stream))
    throw ERR_INVALID_ARG_TYPE('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);

  const abort = () => {
    if (isNodeStream(stream)) stream.destroy?.(abortErrorOf(signal));
    else (stream as unknown as ObservableWebStream)[kFailStream](abortErrorOf(signal));
  };
  if (signal.aborted) abort();
  else finished(stream, addAbortListener(signal, abort)[Symbol.dispose]);
  return stream;
}
