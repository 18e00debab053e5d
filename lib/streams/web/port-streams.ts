// Transferring web streams: the stream stays where it is, and is piped to a new one over a channel.

import * as polyfill from 'web-streams-polyfill';
import { setImmediate } from '../../core/loop/immediates';
import { dataCloneError } from '../../core/messaging/clone';
import { Endpoint } from '../../core/messaging/endpoint';
import { thread } from '../../core/process/thread';
import type { Parcel } from '../../native/clone';
import { newPair } from '../../native/port';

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

export function readableAt(end: Parcel): polyfill.ReadableStream {
  let controller: polyfill.ReadableStreamDefaultController<unknown>;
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
  const source: polyfill.UnderlyingSource = {
    start(given) {
      controller = given;
    },
    pull() {
      setWaiting(endpoint, true);
      send(endpoint, { kind: 'pull' });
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
