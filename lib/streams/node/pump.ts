// Writes what an iterable yields into a stream, at the pace that the stream takes it.

import { combineErrors, ERR_STREAM_PREMATURE_CLOSE } from './errors';
import { finished } from './finished';
import type { Destination } from './types';
import { type Chunks, forEachChunk } from './web';

export async function pumpToNode(chunks: Chunks, destination: Destination, shouldEnd: boolean): Promise<void> {
  let failure: unknown;
  let isDone = false;
  let wake: (() => void) | undefined;
  const onDrain = () => wake?.();
  const stopWatching = finished(destination, { readable: false }, (error) => {
    failure = error;
    isDone = true;
    wake?.();
  });
  const nextEvent = async () => {
    if (!isDone) await new Promise<void>((resolve) => (wake = resolve));
    if (failure) throw failure;
  };

  destination.on('drain', onDrain);
  try {
    if (destination.writableNeedDrain) await nextEvent();
    await forEachChunk(chunks, (chunk) => {
      if (isDone) throw failure ?? ERR_STREAM_PREMATURE_CLOSE();
      return destination.write(chunk) ? undefined : nextEvent();
    });
    if (!shouldEnd) return;
    destination.end();
    do await nextEvent();
    while (!isDone);
  } catch (error) {
    throw combineErrors(failure, error);
  } finally {
    stopWatching();
    destination.removeListener('drain', onDrain);
  }
}

export async function pumpToWeb(chunks: Chunks, destination: WritableStream, shouldEnd: boolean): Promise<void> {
  const writer = destination.getWriter();
  try {
    for await (const chunk of chunks) {
      await writer.ready;
      // A failed write shows in `ready` and in close().
      writer.write(chunk).catch(() => {});
    }
    await writer.ready;
    if (shouldEnd) await writer.close();
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
}
