// Abort signals that can be transferred. The new signal follows the old one over a channel.

import type { Parcel } from '../../native/clone';
import { newPair } from '../../native/port';
import { kCodec, nameCodec } from '../classes/codecs';
import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { AbortController, AbortSignal } from '../events/abort';
import { addAbortListener } from '../events/abort-listener';
import { Endpoint } from './endpoint';

type Sent = { end: Parcel } | { reason: unknown };

function pack(signal: AbortSignal): Sent {
  if (signal.aborted) return { reason: signal.reason };
  const [here, end] = newPair();
  const listening = addAbortListener(signal as never, () => {
    endpoint.post(signal.reason);
    endpoint.close();
  });
  const endpoint: Endpoint = Endpoint.listening(here, () => {}, listening[Symbol.dispose]);
  return { end };
}

function unpack(sent: Sent): AbortSignal {
  const controller = transferableAbortController();
  if ('end' in sent) Endpoint.listening(sent.end, (reason) => controller.abort(reason));
  else controller.abort(sent.reason);
  return controller.signal;
}

const codec = nameCodec(module.id, 'AbortSignal', { refuseTransfer: () => undefined, pack, unpack });

export function transferableAbortSignal(signal: unknown): AbortSignal {
  if (!(signal instanceof AbortSignal)) throw ERR_INVALID_ARG_TYPE('signal', 'AbortSignal', signal);
  return Object.defineProperty(signal, kCodec, { value: codec });
}

export function transferableAbortController(): AbortController {
  const controller = new AbortController();
  transferableAbortSignal(controller.signal);
  return controller;
}
