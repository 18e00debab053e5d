// process.finalization: callbacks for objects that are still alive when the program ends.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkFunction } from '../../core/errors/validate';

type EndEvent = 'exit' | 'beforeExit';
interface Registration {
  target: WeakRef<object>;
  event: EndEvent;
  callback(target: object, event: EndEvent): unknown;
}

const registrations = new Set<Registration>();
const collected = new FinalizationRegistry<Registration>((registration) => registrations.delete(registration));
const heard = new Set<EndEvent>();

function notify(event: EndEvent): void {
  for (const registration of registrations) {
    if (registration.event !== event) continue;
    registrations.delete(registration);
    const target = registration.target.deref();
    if (target) registration.callback(target, event);
  }
}

function add(event: EndEvent, target: unknown, callback: unknown): void {
  if (Object(target) !== target) throw ERR_INVALID_ARG_TYPE('obj', 'Object', target);
  checkFunction(callback, 'fn');
  if (!heard.has(event)) process.on(event, () => notify(event));
  heard.add(event);
  const registration = { target: new WeakRef(target as object), event, callback };
  registrations.add(registration);
  collected.register(target as object, registration);
}

export const finalization = {
  register: (target: unknown, callback: unknown) => add('exit', target, callback),
  registerBeforeExit: (target: unknown, callback: unknown) => add('beforeExit', target, callback),
  unregister(target: unknown): void {
    for (const registration of registrations)
      if (registration.target.deref() === target) registrations.delete(registration);
  },
};
