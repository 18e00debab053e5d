import { isPromise } from '../../native/types';
import { type AnyFunction, checkFunction } from '../errors/validate';

const custom: unique symbol = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several results: the names under which the promise gives them. */
export const kResultNames: unique symbol = Symbol('resultNames');

type Promisified = (...args: unknown[]) => Promise<unknown>;

function markPromisified(fn: AnyFunction): Promisified {
  return Object.defineProperty(fn, custom, {
    value: fn,
    enumerable: false,
    writable: false,
    configurable: true,
  }) as Promisified;
}

export function promisify(original: unknown): Promisified {
  checkFunction(original, 'original');
  const provided: unknown = Reflect.get(original, custom);
  if (provided) {
    checkFunction(provided, 'util.promisify.custom');
    return markPromisified(provided);
  }

  const names: string[] | undefined = Reflect.get(original, kResultNames);
  const promisified = function (this: unknown, ...args: unknown[]) {
    return new Promise((resolve, reject) => {
      args.push((error: unknown, ...results: unknown[]) => {
        if (error) reject(error);
        else if (names && results.length > 1) resolve(Object.fromEntries(names.map((name, i) => [name, results[i]])));
        else resolve(results[0]);
      });
      if (isPromise(Reflect.apply(original, this, args))) {
        const warning = 'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(warning, 'DeprecationWarning', 'DEP0174');
      }
    });
  };
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return Object.defineProperties(markPromisified(promisified), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = custom;
