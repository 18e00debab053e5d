// Transferring web streams: the stream stays where it is, and is piped to a new one over a channel.

import { setImmediate } from '../../core/loop/immediates';
import { dataCloneError } from '../../core/messaging/clone';
import { Endpoint } from '../../core/messaging/endpoint';
import { thread } from '../../core/process/thread';
import type { Parcel } from '../../native/clone';
import { newPair } from '../../native/port';
import {
  ReadableStream,
  type ReadableStreamDefaultController,
  WritableStream,
  type WritableStreamDefaultController,
} from './streams';

type Signal = { kind: 'chunk'; value: unknown } | { kind: 'error'; value: unknown } | { kind: 'close' | 'pull' };

const gone = () => dataCloneError('The other side of the transferred stream has gone');

// A worker stays for a stream that waits. The main thread stays for its workers anyway, and a stream
// that waits for the main thread itself must not keep the process running.
function setWaiting(endpoint: Endpoint, waiting: boolean): void {
  endpoint.setReferenced(waiting && !thread.isMain);
}

function send(endpoint: Endpoint, signal: Signal): void {
  endpoint.post(signal);
  // The other side may be here too. The loop polls between these two, which delivers it.
  if (thread.isMain) setImmediate(() => setImmediate(() => {}));
}

function sendError(endpoint: Endpoint, value: unknown): void {
  try {
    send(endpoint, { kind: 'error', value });
  } catch (refusal) {
    send(endpoint, { kind: 'error', value: refusal });
  }
  endpoint.close();
}

export function readableAt(end: Parcel): ReadableStream {
  let controller: ReadableStreamDefaultController;
  let isDone = false;
  const onSignal = (signal: Signal) => {
    if (isDone) return;
    setWaiting(endpoint, false);
    isDone = signal.kind !== 'chunk';
    if (signal.kind === 'chunk') controller.enqueue(signal.value);
    else if (signal.kind === 'error') controller.error(signal.value);
    else controller.close();
  };
  const endpoint = Endpoint.listening(end, onSignal, () => isDone || controller.error(gone()));
  const source = {
    start(given: ReadableStreamDefaultController) {
      controller = given;
    },
    pull() {
      setWaiting(endpoint, true);
      send(endpoint, { kind: 'pull' });
    },
    cancel(reason: unknown) {
      isDone = true;
      sendError(endpoint, reason);
    },
  };
  return new ReadableStream(source, { highWaterMark: 0 });
}

export function writableAt(end: Parcel): WritableStream {
  let controller: WritableStreamDefaultController;
  let demand = Promise.withResolvers<void>();
  const fail = (reason: unknown) => {
    controller.error(reason);
    demand.resolve();
  };
  const onSignal = (signal: Signal) => (signal.kind === 'error' ? fail(signal.value) : demand.resolve());
  const endpoint = Endpoint.listening(end, onSignal, () => fail(gone()));
  return new WritableStream({
    start(given: WritableStreamDefaultController) {
      controller = given;
    },
    async write(value: unknown) {
      setWaiting(endpoint, true);
      await demand.promise;
      setWaiting(endpoint, false);
      demand = Promise.withResolvers();
      try {
        send(endpoint, { kind: 'chunk', value });
      } catch (error) {
        sendError(endpoint, error);
        throw error;
      }
    },
    close() {
      send(endpoint, { kind: 'close' });
      endpoint.close();
    },
    abort: (reason: unknown) => sendError(endpoint, reason),
  });
}

// A transfer list that names a TransformStream and one of its sides locks that side as it is sent.
function checkUnlocked(stream: { locked: boolean }): void {
  if (stream.locked) throw dataCloneError('Cannot transfer a locked stream');
}

export function sendReadable(stream: ReadableStream): Parcel {
  checkUnlocked(stream);
  const [here, there] = newPair();
  stream.pipeTo(writableAt(here)).catch(() => {});
  return there;
}

export function sendWritable(stream: WritableStream): Parcel {
  checkUnlocked(stream);
  const [here, there] = newPair();
  readableAt(here)
    .pipeTo(stream)
    .catch(() => {});
  return there;
}
