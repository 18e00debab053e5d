// MessagePort and MessageChannel.

import type { Parcel, Transfers } from '../../native/clone';
import { areEntangled, newPair, post } from '../../native/port';
import { defineCodec } from '../classes/codecs';
import { type InspectOptions, inspectInner, kInspect } from '../classes/web-interface';
import { ERR_CONSTRUCT_CALL_REQUIRED, ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../errors/common';
import { Event } from '../events/event';
import { kMakeEvent, NodeEventTarget } from '../events/node-target';
import { kListenersChanged } from '../events/registry';
import { defineEventHandler, dispatch } from '../events/target';
import { execution, newScope, runInScope, type Scope } from '../loop/execution';
import { arrivals, dataCloneError, isObject, toTransfers } from './clone';
import { Endpoint, NOTHING, type Receiver } from './endpoint';
import { ERR_BAD_TRANSFER_LIST, ERR_CONSTRUCT_CALL_INVALID } from './errors';
import { MessageEvent } from './event';

const kInternal = Symbol('internal');

/** Hands an endpoint's messages to the listeners of an event target. */
export class Delivery implements Receiver {
  readonly endpoint: Endpoint;
  #scope: Scope | undefined;

  constructor(
    readonly target: Parameters<typeof dispatch>[0],
    end: Parcel,
  ) {
    this.endpoint = new Endpoint(end, this);
  }

  /** Tells async hooks. The target must be complete by now. */
  announce(): void {
    if (execution.observer === undefined) return;
    this.#scope = newScope(this.target);
    execution.observer.created(this.#scope, 'MESSAGEPORT', false);
  }

  onReadable(): void {
    if (this.#scope) runInScope(this.#scope, this.deliverOne, this, []);
    else this.deliverOne();
  }

  /** Returns whether there was one. */
  deliverOne(): boolean {
    let type = 'message';
    let data: unknown;
    arrivals.objects = undefined;
    try {
      data = this.endpoint.take();
    } catch (error) {
      type = 'messageerror';
      data = error;
    }
    if (data === NOTHING) return false;
    const { objects } = arrivals as { objects?: object[] };
    arrivals.objects = undefined;
    dispatch(this.target, type, data, () => MessageEvent.carrying(type, data, objects?.filter(isMessagePort)));
    return true;
  }

  onClose(): void {
    if (this.#scope) execution.observer?.destroyed(this.#scope);
    if (isMessagePort(this.target)) dispatch(this.target, 'close', undefined, () => new Event('close'));
  }
}

function toList(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  const iterator = isObject(value) ? (value as Iterable<unknown>)[Symbol.iterator]?.() : undefined;
  return typeof iterator?.next === 'function' ? [...Iterator.from(iterator)] : undefined;
}

/** Reads the second argument of a postMessage(): a transfer list, or options that have one. */
export function transfersOf(given: unknown): Transfers | undefined {
  if (given === undefined || given === null) return undefined;
  if (!isObject(given)) throw ERR_BAD_TRANSFER_LIST('Optional transferList argument must be an iterable');
  const { transfer = [] } = given as { transfer?: unknown };
  const list = toList(given) ?? toList(transfer);
  if (list === undefined) throw ERR_BAD_TRANSFER_LIST('Optional options.transfer argument must be an iterable');
  return toTransfers(list);
}

export let isMessagePort: (value: unknown) => value is MessagePort;
export let deliveryOf: (port: MessagePort) => Delivery;

const endpointOf = (port: MessagePort) => deliveryOf(port).endpoint;

export class MessagePort extends NodeEventTarget {
  readonly #delivery: Delivery;
  #isHeard = false;
  declare onmessage: ((event: MessageEvent) => void) | null;

  static {
    isMessagePort = (value): value is MessagePort => isObject(value) && #delivery in value;
    deliveryOf = (port) => {
      if (!isMessagePort(port as unknown)) throw ERR_INVALID_THIS('MessagePort');
      return port.#delivery;
    };
  }

  constructor(key: symbol, end: Parcel) {
    if (key !== kInternal) throw ERR_CONSTRUCT_CALL_INVALID();
    super();
    this.#delivery = new Delivery(this, end);
    this.#delivery.announce();
  }

  postMessage(value: unknown, transferList: unknown = undefined): void {
    const endpoint = endpointOf(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('value');
    const transfers = transfersOf(transferList);
    const ports = transfers?.objects.filter(isMessagePort);
    if (ports?.includes(this)) throw dataCloneError('Transfer list contains source port');
    if (endpoint.id !== 0 && ports?.some((port) => areEntangled(endpoint.id, endpointOf(port).id))) {
      post(0, value, transfers);
      process.emitWarning('The target port was posted to itself, and the communication channel was lost');
    } else endpoint.post(value, transfers);
  }

  start(): void {
    endpointOf(this).setReceiving(true);
  }

  close(callback: unknown = undefined): void {
    const endpoint = endpointOf(this);
    if (typeof callback === 'function') this.once('close', callback as () => void);
    endpoint.close();
  }

  ref(): void {
    endpointOf(this).setReferenced(true);
  }

  unref(): void {
    endpointOf(this).setReferenced(false);
  }

  hasRef(): boolean {
    return endpointOf(this).isReferenced;
  }

  [kListenersChanged](type: string, count: number): void {
    if (type !== 'message' || this.#isHeard === count > 0) return;
    this.#isHeard = count > 0;
    endpointOf(this).setReferenced(this.#isHeard);
    endpointOf(this).setReceiving(this.#isHeard);
  }

  override [kMakeEvent](type: string, value: unknown): Event {
    return type === 'message' || type === 'messageerror'
      ? MessageEvent.carrying(type, value)
      : super[kMakeEvent](type, value);
  }

  override [kInspect](depth: number, options: InspectOptions): unknown {
    if (!isMessagePort(this as unknown)) return this;
    const { id, isReferenced } = endpointOf(this);
    const state = id === 0 ? { active: false } : { active: true, refed: isReferenced };
    return depth < 0 ? '[MessagePort]' : `MessagePort [EventTarget] ${inspectInner(state, options)}`;
  }
}
defineEventHandler(MessagePort.prototype, 'message');
defineEventHandler(MessagePort.prototype, 'messageerror');

export const openPort = (end: Parcel) => new MessagePort(kInternal, end);

defineCodec<MessagePort, Parcel>(module.id, MessagePort, {
  refuseTransfer: (port) =>
    endpointOf(port).isClosing ? 'MessagePort in transfer list is already detached' : undefined,
  pack: (port) => endpointOf(port).giveUp(),
  unpack: openPort,
});

// A function, so that calling it without `new` can give an error with a code.
export function MessageChannel(this: { port1: MessagePort; port2: MessagePort }): void {
  if (!new.target) throw ERR_CONSTRUCT_CALL_REQUIRED('Cannot call constructor without `new`');
  [this.port1, this.port2] = newPair().map(openPort);
}
