// Transferring web streams: the stream stays where it is, and is piped to a new one over a channel.

import * as polyfill from 'web-streams-polyfill';
import type { Parcel } from '../../native/clone';
import { newPair } from '../../native/port';
import { dataCloneError } from './clone';
import { Endpoint } from './endpoint';

type Signal = { kind: 'chunk'; value: unknown } | { kind: 'error'; value: unknown } | { kind: 'close' | 'pull' };

const gone = () => dataCloneError('The other side of the transferred stream has gone');

function sendError(endpoint: Endpoint, value: unknown): void {
  try {
    endpoint.post({ kind: 'error', value });
  } catch (refusal) {
    endpoint.post({ kind: 'error', value: refusal });
  }
  endpoint.close();
}

/** It keeps the process running only while it waits for a chunk that was asked for. */
export function readableAt(end: Parcel): polyfill.ReadableStream {
  let controller: polyfill.ReadableStreamDefaultController<unknown>;
  let isDone = false;
  const onSignal = (signal: Signal) => {
    if (isDone) return;
    endpoint.setReferenced(false);
    isDone = signal.kind !== 'chunk';
    if (signal.kind === 'chunk') controller.enqueue(signal.value);
    else if (signal.kind === 'error') controller.error(signal.value);
    else controller.close();
  };
  const endpoint = Endpoint.listening(end, onSignal, () => isDone || controller.error(gone()));
  const source: polyfill.UnderlyingSource = {
    start(given) {
      controller = given;
    },
    pull() {
      endpoint.setReferenced(true);
      endpoint.post({ kind: 'pull' });
    },
    cancel(reason) {
      isDone = true;
      sendError(endpoint, reason);
    },
  };
  return new polyfill.ReadableStream(source, { highWaterMark: 0 });
}

export function writableAt(end: Parcel): polyfill.WritableStream {
  let controller: polyfill.WritableStreamDefaultController;
  let demand = Promise.withResolvers<void>();
  const fail = (reason: unknown) => {
    controller.error(reason);
    demand.resolve();
  };
  const onSignal = (signal: Signal) => (signal.kind === 'error' ? fail(signal.value) : demand.resolve());
  const endpoint = Endpoint.listening(end, onSignal, () => fail(gone()));
  return new polyfill.WritableStream({
    start(given) {
      controller = given;
    },
    async write(value) {
      await demand.promise;
      demand = Promise.withResolvers();
      try {
        endpoint.post({ kind: 'chunk', value });
      } catch (error) {
        sendError(endpoint, error);
        throw error;
      }
    },
    close() {
      endpoint.post({ kind: 'close' });
      endpoint.close();
    },
    abort: (reason) => sendError(endpoint, reason),
  });
}

export function sendReadable(stream: polyfill.ReadableStream): Parcel {
  const [here, there] = newPair();
  stream.pipeTo(writableAt(here)).catch(() => {});
  return there;
}

export function sendWritable(stream: polyfill.WritableStream): Parcel {
  const [here, there] = newPair();
  readableAt(here)
    .pipeTo(stream)
    .catch(() => {});
  return there;
}
