// The classes that a server makes its requests and responses with.
//
// A framework may keep a prototype for each on its handler, and set them on every message. That makes V8
// rebuild both objects' shapes each time. Once a server has seen its only handler do so, it makes the
// messages with those prototypes in the first place, and setting them again costs nothing.

import { IncomingMessage } from '../incoming-message';
import { ServerResponse } from './response';

export interface MessageClasses {
  Request: typeof IncomingMessage;
  Response: typeof ServerResponse;
}

export interface HandlerClasses extends MessageClasses {
  handler: unknown;
}

type Maker = { (...args: never[]): void; prototype: object };

function inherits(object: unknown, ancestor: object): boolean {
  return Object.prototype.isPrototypeOf.call(ancestor, object as object);
}

function fitted<Class extends Maker>(Base: Class, handler: object, message: object): Class {
  const prototype = Object.values(Object.getOwnPropertyDescriptors(handler))
    .map(({ value }) => value)
    .find((value) => inherits(value, Base.prototype) && inherits(message, value));
  if (prototype === undefined) return Base;
  // The constructor's assignments must not meet a setter or a read-only property.
  for (let link = prototype; link !== Base.prototype; link = Object.getPrototypeOf(link)) {
    const isInTheWay = (key: PropertyKey) => Object.getOwnPropertyDescriptor(link, key)?.writable !== true;
    if (Reflect.ownKeys(link).some((key) => Object.hasOwn(message, key) && isInTheWay(key))) return Base;
  }
  function Message(this: object, first: never, second: never): void {
    Base.call(this, first, second);
  }
  Message.prototype = prototype;
  // V8 sizes an object by what its constructor and that one's ancestors assign.
  Object.setPrototypeOf(Message, Base);
  return Message as unknown as Class;
}

/** The classes to use from now on, given the messages that `handler` has just been called with. */
export function classesFor(handler: unknown, request: IncomingMessage, response: ServerResponse): HandlerClasses {
  if (typeof handler !== 'function') return { handler, ...PLAIN_CLASSES };
  return {
    handler,
    Request: fitted(IncomingMessage, handler, request),
    Response: fitted(ServerResponse, handler, response),
  };
}

export const PLAIN_CLASSES: MessageClasses = { Request: IncomingMessage, Response: ServerResponse };
