import { defineCodec } from '../../core/classes/codecs';
import { lazy } from '../../core/library/lazy';
import type { Parcel } from '../../native/clone';
import { INTERNAL } from './idl';
import { ReadableStream } from './readable/stream';
import { TransformStream } from './transform/stream';
import { WritableStream } from './writable/stream';

const relay = lazy(() => require(import('./port-streams')));

function refuseLocked(...streams: { locked: boolean }[]): string | undefined {
  return streams.some((stream) => stream.locked) ? 'Cannot transfer a locked stream' : undefined;
}

defineCodec<ReadableStream, Parcel>(module.id, ReadableStream, {
  refuseTransfer: (stream) => refuseLocked(stream),
  pack: (stream) => relay().sendReadable(stream),
  unpack: (end) => relay().readableAt(end),
});
defineCodec<WritableStream, Parcel>(module.id, WritableStream, {
  refuseTransfer: (stream) => refuseLocked(stream),
  pack: (stream) => relay().sendWritable(stream),
  unpack: (end) => relay().writableAt(end),
});
defineCodec<TransformStream, [Parcel, Parcel]>(module.id, TransformStream, {
  refuseTransfer: ({ readable, writable }) => refuseLocked(readable, writable),
  pack: ({ readable, writable }) => [relay().sendReadable(readable), relay().sendWritable(writable)],
  unpack: ([readable, writable]) =>
    new TransformStream(INTERNAL, {
      readable: relay().readableAt(readable),
      writable: relay().writableAt(writable),
      state: undefined,
    }),
});
