// The classes that a server makes its requests and responses with.
//
// Express sets its own prototype on every message. Once that has been done to an ordinary object, V8 makes a new
// shape for each property that is added to it, every time, and no inline cache ever hits. It does not treat the
// instances of a native class so. A server that sees prototypes being replaced therefore makes its messages from
// such an instance. They start with the same prototype and properties as any other.

import { lazy } from '../../../core/library/lazy';
import { blankClass, copyObject } from '../../../native/http';
import { IncomingMessage } from '../incoming-message';
import { ServerResponse } from './response';

export interface MessageClasses {
  Request: typeof IncomingMessage;
  Response: typeof ServerResponse;
  /** `Request` is a script's own class, which expects a socket as its argument. */
  wantsSocket: boolean;
}

type Maker = { (...args: never[]): void; prototype: object };

function reshapable<Class extends Maker>(Base: Class): Class {
  // V8 sizes an instance of a derived class by what the constructors above it assign.
  const Native = Object.setPrototypeOf(blankClass(), Base) as new () => object;
  const blank: object = Object.setPrototypeOf(new (class extends Native {})(), Base.prototype);
  return function Message(first: never, second: never): object {
    const message = copyObject(blank);
    Base.call(message, first, second);
    return message;
  } as unknown as Class;
}

export const PLAIN_CLASSES: MessageClasses = { Request: IncomingMessage, Response: ServerResponse, wantsSocket: false };

export const reshapableClasses = lazy<MessageClasses>(() => ({
  Request: reshapable(IncomingMessage),
  Response: reshapable(ServerResponse),
  wantsSocket: false,
}));
