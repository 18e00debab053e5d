/**
 * Types a constructor function as a class. Packages call Node's older classes without `new`
 * (`Readable.call(this)`), which a `class` refuses, so those are written as a function that sets the
 * fields and a class that only holds the methods.
 */
export function callableClass<Instance extends object, Statics extends object, Args extends unknown[]>(
  construct: (this: Instance, ...args: Args) => unknown,
  members: Statics & { prototype: Instance },
): CallableClass<Instance, Args> & Omit<Statics, 'prototype'> {
  const parent = Object.getPrototypeOf(members);
  Object.setPrototypeOf(construct, parent);
  Object.setPrototypeOf(construct.prototype, Object.getPrototypeOf(members.prototype));
  copyMembers(members.prototype, construct.prototype, ['constructor']);
  copyMembers(members, construct, ['length', 'name', 'prototype']);
  return construct as unknown as CallableClass<Instance, Args> & Statics;
}

export interface CallableClass<Instance, Args extends unknown[]> {
  new (...args: Args): Instance;
  (this: Instance, ...args: Args): void;
  prototype: Instance;
}

// Methods are enumerable, as assigned ones are: packages copy them with `for in`.
function copyMembers(from: object, to: object, except: PropertyKey[]): void {
  for (const key of Reflect.ownKeys(from)) {
    if (except.includes(key)) continue;
    const descriptor = Object.getOwnPropertyDescriptor(from, key) as PropertyDescriptor;
    Object.defineProperty(to, key, { ...descriptor, enumerable: 'value' in descriptor });
  }
}

/** For a class that must give a particular error when it is called without `new`. */
export function guardCalls<Class extends { prototype: object }>(Class: Class, makeError: () => Error): Class {
  const guarded = new Proxy(Class, {
    apply() {
      throw makeError();
    },
  });
  Object.defineProperty(Class.prototype, 'constructor', { value: guarded });
  return guarded;
}
