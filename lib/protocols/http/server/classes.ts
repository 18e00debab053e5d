// The classes that a server makes its requests and responses with.
//
// Express sets its own prototype on every message. For an ordinary object, V8 then replays the addition of each
// property to find the new shape, which takes a microsecond. A server that sees prototypes being replaced
// therefore copies its messages from a blank whose shape has no such history. They start with the same prototype
// and properties as any other.

import { lazy } from '../../../core/library/lazy';
import { blankClass, copyObject } from '../../../native/http';
import { IncomingMessage, listLazyMembers, ReceivedMessage } from '../incoming-message';
import { OutgoingMessage } from '../outgoing-message';
import { ServerResponse } from './response';

export interface MessageClasses {
  Request: typeof IncomingMessage;
  Response: typeof ServerResponse;
  /** `Request` is a script's own class, which expects a socket as its argument. */
  wantsSocket: boolean;
}

type Maker = { (...args: never[]): void; prototype: object };

// V8 links at most 1,536 shapes to the one that they were made from.
const TOO_MANY_SHAPES = 1600;

function blankWithoutHistory(Base: Maker, keys: (string | symbol)[]): object {
  // Of a native class, since V8 would cache nothing about an ordinary object with an unlinked shape. It sizes the
  // instance of a derived class by what the constructors above it assign.
  const Native = Object.setPrototypeOf(blankClass(), Base) as new () => Record<PropertyKey, unknown>;
  const blank = new (class extends Native {})();
  for (const key of keys.slice(0, -1)) blank[key] = 0;
  if (Base === IncomingMessage) listLazyMembers(blank);
  const siblings = Array.from({ length: TOO_MANY_SHAPES }, (_, i) =>
    Object.assign(copyObject(blank), { [`_${i}`]: 0 }),
  );
  // This adds the last key. With two kinds of value behind it, no field will change the shape again.
  for (const value of [siblings.length, undefined]) for (const key of keys) blank[key] = value;
  siblings.length = 0;
  return blank;
}

function reshapable<Class extends Maker>(Base: Class, keys: (string | symbol)[]): Class {
  // An own property would hide a setter that a script has put on the prototype.
  const hasSetter = (key: PropertyKey) => Reflect.get(Base.prototype, '__lookupSetter__').call(Base.prototype, key);
  if (keys.some(hasSetter)) return Base;
  const blank: object = Object.setPrototypeOf(blankWithoutHistory(Base, keys), Base.prototype);
  return function Message(first: never, second: never): object {
    const message = copyObject(blank);
    Base.call(message, first, second);
    return message;
  } as unknown as Class;
}

export const PLAIN_CLASSES: MessageClasses = { Request: ReceivedMessage, Response: ServerResponse, wantsSocket: false };

const reshapableClasses = lazy<MessageClasses>(() => ({
  Request: reshapable(IncomingMessage, Reflect.ownKeys(new IncomingMessage())),
  Response: reshapable(ServerResponse, [
    ...Reflect.ownKeys(new OutgoingMessage()),
    'req',
    'statusCode',
    'statusMessage',
  ]),
  wantsSocket: false,
}));

// Making the blanks takes some milliseconds, which only a server with real traffic earns back.
const REPLACEMENTS_BEFORE_BLANKS = 100;
let replacements = 0;

/** The classes for a server with the plain ones to go on with, once a handler has had `response`. */
export function classesAfter(response: ServerResponse): MessageClasses {
  const wasReplaced = Object.getPrototypeOf(response) !== ServerResponse.prototype;
  return wasReplaced && ++replacements >= REPLACEMENTS_BEFORE_BLANKS ? reshapableClasses() : PLAIN_CLASSES;
}
