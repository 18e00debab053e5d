// A port for code in a vm context. It, and all that it hands over, is made of that context's objects.

import { kCodec } from '../../core/classes/codecs';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { arrivals } from '../../core/messaging/clone';
import { Endpoint } from '../../core/messaging/endpoint';
import {
  ERR_CLOSED_MESSAGE_PORT,
  ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE,
  ERR_NOT_A_PORT,
} from '../../core/messaging/errors';
import { deliveryOf, isMessagePort, MessagePort, transfersOf } from '../../core/messaging/port';
import type { Packed, Parcel } from '../../native/clone';
import { isContext } from '../vm/context';
import { runInContext } from '../vm/script';

interface ForeignPort {
  onmessage?: (event: object) => void;
  onmessageerror?: (event: object) => void;
}

type Operations = Record<string, (...args: unknown[]) => unknown>;

interface Maker {
  port(operations: Operations): ForeignPort;
  event(type: string, target: object, data: unknown, ports: object[]): object;
}

const MAKER_SOURCE = `(() => {
  class DOMException extends Error {}
  class MessagePort {}
  const relay = (operation) => (...args) => {
    try {
      return operation(...args);
    } catch (error) {
      throw Object.assign(new DOMException(error.message), { name: error.name, code: error.code });
    }
  };
  return {
    port(operations) {
      const port = new MessagePort();
      for (const name in operations) port[name] = relay(operations[name]);
      return port;
    },
    event: (type, target, data, ports) => ({ type, target, data, ports: [...ports] }),
  };
})()`;

function open(end: Parcel, maker: Maker): ForeignPort {
  const endpoint: Endpoint = new Endpoint(end, { onReadable });
  const port = maker.port({
    postMessage: (value, transferList) => endpoint.post(value, transfersOf(transferList)),
    start: () => endpoint.setReceiving(true),
    close: () => endpoint.close(),
    ref: () => endpoint.setReferenced(true),
    unref: () => endpoint.setReferenced(false),
    hasRef: () => endpoint.isReferenced,
  });
  endpoint.setReferenced(true);

  function unpack([codec, data]: Packed): object {
    if (codec !== Reflect.get(MessagePort.prototype, kCodec)) throw ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE();
    return open(data as Parcel, maker);
  }

  function onReadable(): void {
    let type: 'message' | 'messageerror' = 'message';
    let data: unknown;
    Object.assign(arrivals, { foreignUnpack: unpack, objects: undefined });
    try {
      data = endpoint.take(port);
    } catch (error) {
      type = 'messageerror';
      data = error;
    }
    arrivals.foreignUnpack = undefined;
    port[`on${type}`]?.(maker.event(type, port, data, arrivals.objects ?? []));
  }

  return port;
}

export function moveMessagePortToContext(port: unknown, context: unknown): object {
  if (!isMessagePort(port)) throw ERR_NOT_A_PORT();
  const { endpoint } = deliveryOf(port);
  if (endpoint.isClosing) throw ERR_CLOSED_MESSAGE_PORT();
  if (Object(context) !== context || !isContext(context)) throw ERR_INVALID_ARG_TYPE('context', 'vm.Context', context);
  const maker = runInContext(MAKER_SOURCE, context) as Maker;
  return open(endpoint.giveUp(), maker);
}
