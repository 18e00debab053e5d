import { join } from '../../native/port';
import { allowProxies } from '../classes/proxied';
import { exposeInterface, type InspectOptions, kInspect, showFields } from '../classes/web-interface';
import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../errors/common';
import { DOMException } from '../errors/dom-exception';
import { defineEventHandler, EventTarget } from '../events/target';
import { isObject } from './clone';
import type { Endpoint } from './endpoint';
import { Delivery } from './port';

/** Undefined for anything but a BroadcastChannel. */
export let findBroadcastEndpoint: (value: unknown) => Endpoint | undefined;

function endpointOf(channel: unknown): Endpoint {
  const endpoint = findBroadcastEndpoint(channel);
  if (endpoint === undefined) throw ERR_INVALID_THIS('BroadcastChannel');
  return endpoint;
}

export class BroadcastChannel extends EventTarget {
  readonly #name: string;
  readonly #endpoint: Endpoint;

  static {
    findBroadcastEndpoint = (value) => (isObject(value) && #endpoint in value ? value.#endpoint : undefined);
  }

  constructor(name: unknown) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('name');
    super();
    this.#name = `${name}`;
    this.#endpoint = new Delivery(this, join(`broadcast:${this.#name}`)).endpoint;
    this.#endpoint.setReferenced(true);
    this.#endpoint.setReceiving(true);
  }

  get name(): string {
    endpointOf(this);
    return this.#name;
  }

  postMessage(message: unknown): void {
    const endpoint = endpointOf(this);
    if (arguments.length === 0) throw ERR_MISSING_ARGS('message');
    if (endpoint.isClosing) throw new DOMException('BroadcastChannel is closed.', 'InvalidStateError');
    endpoint.post(message);
  }

  close(): void {
    endpointOf(this).finish();
  }

  ref(): this {
    endpointOf(this).setReferenced(true);
    return this;
  }

  unref(): this {
    endpointOf(this).setReferenced(false);
    return this;
  }

  override [kInspect](depth: number, options: InspectOptions): string {
    const active = !endpointOf(this).isClosing;
    return showFields(this, { name: this.#name, active }, depth, options);
  }
}
allowProxies(BroadcastChannel);
exposeInterface(BroadcastChannel, 'BroadcastChannel');
defineEventHandler(BroadcastChannel.prototype, 'message');
defineEventHandler(BroadcastChannel.prototype, 'messageerror');
