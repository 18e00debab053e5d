// toWeb(): a web stream around a Node stream. Back-pressure, errors and cancellation cross in both directions.

import { AbortError, ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkObject, checkOneOf } from '../../core/errors/validate';
import { destroy } from '../node/destroy';
import type { Duplex } from '../node/duplex';
import { finished } from '../node/finished';
import type { Readable } from '../node/readable';
import type { Writable } from '../node/writable';
import {
  ReadableStream,
  type ReadableStreamDefaultController,
  WritableStream,
  type WritableStreamDefaultController,
} from '../web/streams';

type Mapping = (value: unknown) => unknown;
const asItIs: Mapping = (value) => value;

interface ToWebOptions {
  type?: 'bytes' | undefined;
  strategy?: { highWaterMark?: number; size?: (chunk: unknown) => number };
}

function webReason(error: Error & { code?: string }): Error {
  return error.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new AbortError(undefined, { cause: error }) : error;
}

export function readableToWeb(source: Readable, options: ToWebOptions = {}, mapError = asItIs): ReadableStream {
  if (typeof source?._readableState !== 'object')
    throw ERR_INVALID_ARG_TYPE('streamReadable', 'stream.Readable', source);
  checkObject(options, 'options');
  const { type } = options;
  checkOneOf(type, 'options.type', ['bytes', undefined]);
  const highWaterMark = source.readableHighWaterMark;
  const countsBytes = !source.readableObjectMode && type === undefined;
  const size = countsBytes ? (chunk: unknown) => (chunk as Uint8Array).length : undefined;
  let isOpen = true;

  const start = (controller: ReadableStreamDefaultController & { byobRequest?: { respond(count: number): void } }) => {
    source.pause();
    // The listeners stay, so that an error after the end is not an uncaught one.
    finished(source, { writable: false }, (error) => {
      if (!isOpen) return;
      isOpen = false;
      if (error) return controller.error(mapError(webReason(error)));
      controller.close();
      controller.byobRequest?.respond(0);
    });
    source.on('data', (chunk: unknown) => {
      // A copy, since a Buffer may be part of a pool, which a byte stream would detach.
      if (isOpen)
        controller.enqueue(chunk instanceof Uint8Array && !source.readableObjectMode ? new Uint8Array(chunk) : chunk);
      if ((controller.desiredSize ?? 0) <= 0) source.pause();
    });
  };
  const pull = () => void source.resume();
  const cancel = (reason: unknown) => {
    isOpen = false;
    destroy(source, reason);
  };
  return new ReadableStream(
    { type: type as undefined, start, pull, cancel },
    options.strategy ?? { highWaterMark, size },
  );
}

export function writableToWeb(sink: Writable, mapError = asItIs, mapChunk = asItIs): WritableStream {
  if (typeof sink?.write !== 'function' || typeof sink.on !== 'function') {
    throw ERR_INVALID_ARG_TYPE('streamWritable', 'stream.Writable', sink);
  }
  // The write that waits for 'drain', or the close that waits for the end.
  let waiting: PromiseWithResolvers<void> | undefined;
  let isClosing = false;
  const wait = () => {
    waiting = Promise.withResolvers();
    return waiting.promise;
  };

  const start = (controller: WritableStreamDefaultController) => {
    sink.on('drain', () => isClosing || waiting?.resolve());
    finished(sink, { readable: false }, (error) => {
      if (!error && isClosing) return waiting?.resolve();
      const reason = error ? mapError(webReason(error)) : new AbortError();
      waiting?.reject(reason);
      controller.error(reason);
    });
  };
  const write = (chunk: unknown) => {
    try {
      return sink.write(mapChunk(chunk)) ? undefined : wait();
    } catch (error) {
      sink.destroy(error as Error);
      throw error;
    }
  };
  const close = () => {
    isClosing = true;
    const closed = wait();
    sink.end();
    return closed;
  };
  const abort = (reason: unknown) => destroy(sink, reason);
  const size = sink.writableObjectMode ? undefined : (chunk: unknown) => (chunk as Uint8Array | undefined)?.length ?? 1;
  return new WritableStream({ start, write, close, abort }, { highWaterMark: sink.writableHighWaterMark, size });
}

export function duplexToWeb(duplex: Duplex, options: { readableType?: 'bytes'; type?: 'bytes' } = {}) {
  if (typeof duplex?._readableState !== 'object' || typeof duplex._writableState !== 'object') {
    throw ERR_INVALID_ARG_TYPE('duplex', 'stream.Duplex', duplex);
  }
  checkObject(options, 'options');
  return {
    writable: writableToWeb(duplex),
    readable: readableToWeb(duplex, { type: options.readableType ?? options.type }),
  };
}
