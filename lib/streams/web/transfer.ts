import { ReadableStream, TransformStream, WritableStream } from 'web-streams-polyfill';
import { lazy } from '../../core/library/lazy';
import { defineCodec } from '../../core/messaging/codecs';
import type { Parcel } from '../../native/clone';

const relay = lazy(() => require(import('./port-streams')));

const MODULE = 'streams/web/streams';

function refuseLocked(...streams: { locked: boolean }[]): string | undefined {
  return streams.some((stream) => stream.locked) ? 'Cannot transfer a locked stream' : undefined;
}

export function makeTransferable(): void {
  defineCodec<ReadableStream, Parcel>(MODULE, ReadableStream, {
    refuseTransfer: (stream) => refuseLocked(stream),
    pack: (stream) => relay().sendReadable(stream),
    unpack: (end) => relay().readableAt(end),
  });
  defineCodec<WritableStream, Parcel>(MODULE, WritableStream, {
    refuseTransfer: (stream) => refuseLocked(stream),
    pack: (stream) => relay().sendWritable(stream),
    unpack: (end) => relay().writableAt(end),
  });
  defineCodec<TransformStream, [Parcel, Parcel]>(MODULE, TransformStream, {
    refuseTransfer: ({ readable, writable }) => refuseLocked(readable, writable),
    pack: ({ readable, writable }) => [relay().sendReadable(readable), relay().sendWritable(writable)],
    unpack: ([readable, writable]) =>
      Object.defineProperties(new TransformStream(), {
        readable: { value: relay().readableAt(readable) },
        writable: { value: relay().writableAt(writable) },
      }),
  });
}
