// https://fetch.spec.whatwg.org/#concept-bodyinit-extract, and async iterables such as Node's streams.

import { Buffer } from '../../../core/buffer/buffer';
import { lazy } from '../../../core/library/lazy';
import { encodeUtf8 } from '../../../core/text/encoding';
import { URLSearchParams } from '../../../core/url/search-params';
import { isArrayBuffer } from '../../../core/util/types';
import { Blob } from '../../../streams/web/blob';
import { isFormData } from '../form-data';
import { isObject, toUsvString } from '../idl';
import { Body, type ByteStream } from './body';
import { concat, streams } from './bytes';

const forms = lazy(() => require(import('./forms')));
const nodeStatus = lazy(() => require(import('../../../streams/node/status')));

const TEXT = 'text/plain;charset=UTF-8';

function copyOf(buffer: ArrayBufferLike, offset: number, length: number): Body {
  // A detached buffer counts as empty, but no view can be made of it.
  return new Body(concat(length === 0 ? [] : [new Uint8Array(buffer, offset, length)]));
}

function streamOfIterable(iterable: AsyncIterable<unknown>): ByteStream {
  const iterator = iterable[Symbol.asyncIterator]();
  let isWaiting = false;
  let isCancelled = false;
  async function pushNext(): Promise<void> {
    isWaiting = true;
    while (isWaiting && !isCancelled) {
      const { done, value } = await iterator.next();
      if (done) return feed.close();
      const bytes =
        typeof value === 'string'
          ? encodeUtf8(value)
          : concat([value instanceof Uint8Array ? value : Buffer.from(value as number[])]);
      isWaiting = bytes.length === 0;
      feed.push(bytes);
    }
  }
  const feed = streams().openByteStream({
    pull() {
      if (!isWaiting) pushNext().catch((error) => feed.error(error));
    },
    cancel() {
      isCancelled = true;
      // Nobody is left to hear of a failure.
      Promise.try(() => iterator.return?.()).catch(() => {});
    },
  });
  return feed.stream;
}

function streamBody(source: object, keepalive: boolean): Body {
  if (keepalive) throw new TypeError('keepalive');
  const { isReadableStream, isDisturbed, isLocked } = streams();
  const isOurs = isReadableStream(source);
  const isUnusable = isOurs
    ? isDisturbed(source) || isLocked(source)
    : nodeStatus().isDisturbed(source) || Reflect.get(source, 'locked');
  if (isUnusable) throw new TypeError('Response body object should not be disturbed or locked');
  return new Body(
    undefined,
    undefined,
    isOurs ? (source as ByteStream) : streamOfIterable(source as AsyncIterable<unknown>),
  );
}

export function extractBody(init: unknown, where: string, keepalive = false): Body {
  if (typeof init === 'string') return new Body(init, TEXT);
  if (!isObject(init)) return new Body(toUsvString(init, where, 'body'), TEXT);
  if (ArrayBuffer.isView(init)) return copyOf(init.buffer, init.byteOffset, init.byteLength);
  if (typeof (init as AsyncIterable<unknown>)[Symbol.asyncIterator] === 'function') return streamBody(init, keepalive);
  if (init instanceof URLSearchParams) return new Body(`${init}`, 'application/x-www-form-urlencoded;charset=UTF-8');
  if (init instanceof Blob) return new Body(init, init.type || undefined);
  if (isFormData(init)) return forms().encodeForm(init);
  if (isArrayBuffer(init)) return copyOf(init, 0, init.byteLength);
  return streams().isReadableStream(init) ? streamBody(init, keepalive) : new Body(`${init}`, TEXT);
}
