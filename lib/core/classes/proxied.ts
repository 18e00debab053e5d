// Reactive stores and mocks hand objects back behind a Proxy, through which private fields cannot be reached.

import { proxyParts } from '../../native/introspect';
import type { AnyFunction } from '../errors/validate';

/** What is behind any number of proxies. Anything else is returned as it is. */
export function unproxied<T>(value: T): T {
  const target = proxyParts(value)?.[0];
  return target ? unproxied(target as T) : value;
}

function onTarget(member: AnyFunction): AnyFunction {
  const { forward } = {
    forward(this: unknown, ...args: unknown[]) {
      const target = unproxied(this);
      const result = Reflect.apply(member, target, args);
      return result === target ? this : result;
    },
  };
  return Object.defineProperties(forward, { name: { value: member.name }, length: { value: member.length } });
}

/** Makes a class's own methods and getters work through a Proxy. Each call costs a little more. */
export function allowProxies({ prototype }: { prototype: object }): void {
  for (const key of Reflect.ownKeys(prototype)) {
    const { value, get } = Object.getOwnPropertyDescriptor(prototype, key) as PropertyDescriptor;
    if (get) Object.defineProperty(prototype, key, { get: onTarget(get) });
    else if (typeof value === 'function' && key !== 'constructor')
      Object.defineProperty(prototype, key, { value: onTarget(value) });
  }
}
