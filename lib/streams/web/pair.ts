import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import { ERR_INVALID_THIS } from '../../core/errors/common';

/** Finishes a class that has a `readable` and a `writable`: inspect() shows its getters. */
export function exposePair(Pair: abstract new (...args: never[]) => object): void {
  const { name, prototype } = Pair;
  exposeInterface(Pair, name);
  Object.defineProperty(prototype, kInspect, {
    configurable: true,
    writable: true,
    value(this: unknown, depth: number, options: InspectOptions) {
      if (!(this instanceof Pair)) throw ERR_INVALID_THIS(name);
      const fields = Object.fromEntries(Object.keys(prototype).map((key) => [key, Reflect.get(this, key)]));
      return depth < 0 ? `[${name}]` : `${name} ${inspectInner(fields, options)}`;
    },
  });
}
