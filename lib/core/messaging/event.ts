import { exposeInterface } from '../classes/web-interface';
import { ERR_INVALID_THIS, ERR_MISSING_ARGS } from '../errors/common';
import { inspectValue } from '../errors/describe';
import { Event, type EventInit, trusted } from '../events/event';
import { lazy } from '../library/lazy';

const ports = lazy(() => require(import('./port')));

interface Init extends EventInit {
  data?: unknown;
  origin?: unknown;
  lastEventId?: unknown;
  source?: unknown;
  ports?: unknown;
}

function checkPort(value: unknown, name: string): object {
  if (ports().isMessagePort(value)) return value;
  throw new TypeError(
    `MessageEvent constructor: Expected eventInitDict.${name} ("${inspectValue(value)}") to be an instance of MessagePort.`,
  );
}

function toPorts(given: unknown): object[] {
  if (typeof given === 'string' || typeof (given as Iterable<unknown> | null)?.[Symbol.iterator] !== 'function')
    throw new TypeError(`MessageEvent constructor: eventInitDict.ports (${inspectValue(given)}) is not iterable.`);
  return Array.from(given as Iterable<unknown>, (port, index) => checkPort(port, `ports[${index}]`));
}

export class MessageEvent extends Event {
  #data: unknown = null;
  #origin = '';
  #lastEventId = '';
  #source: object | null = null;
  #ports: object[] = [];

  /** For a message that has arrived, in which `undefined` stays as it is. */
  static carrying(type: string, data: unknown, ports?: object[]): MessageEvent {
    const event = new MessageEvent(type);
    event.#data = data;
    if (ports) event.#ports = ports;
    return trusted(event);
  }

  static #checked(event: unknown): MessageEvent {
    if (!(#data in Object(event))) throw ERR_INVALID_THIS('MessageEvent');
    return event as MessageEvent;
  }

  constructor(type: string, init: Init | null | undefined = undefined) {
    if (arguments.length === 0) throw ERR_MISSING_ARGS('type');
    super(type, init);
    if (init) this.#fill(init);
  }

  #fill({ data = null, origin = '', lastEventId = '', source = null, ports = [] }: Init): void {
    this.#data = data;
    this.#origin = `${origin}`.toWellFormed();
    this.#lastEventId = `${lastEventId}`;
    this.#source = source === null ? null : checkPort(source, 'source');
    this.#ports = toPorts(ports);
  }

  get data(): unknown {
    return MessageEvent.#checked(this).#data;
  }

  get origin(): string {
    return MessageEvent.#checked(this).#origin;
  }

  get lastEventId(): string {
    return MessageEvent.#checked(this).#lastEventId;
  }

  get source(): object | null {
    return MessageEvent.#checked(this).#source;
  }

  get ports(): readonly object[] {
    return Object.freeze(MessageEvent.#checked(this).#ports);
  }

  initMessageEvent(type: string, bubbles = false, cancelable = false, ...rest: unknown[]): void {
    const [data, origin, lastEventId, source, ports] = rest;
    MessageEvent.#checked(this).initEvent(type, bubbles, cancelable);
    this.#fill({ data, origin, lastEventId, source, ports });
  }
}
exposeInterface(MessageEvent, 'MessageEvent');
