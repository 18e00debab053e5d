import { isInt32, isObject, outOfRange, wrongType } from './arguments';
import { LIMITS } from './constants';

const INT32_MAX = 2 ** 31 - 1;

/** Checks `options.limits`, and returns each limit that it sets, by SQLite's number. */
export function readLimits(given: unknown): [category: number, value: number][] {
  if (given === undefined) return [];
  if (!isObject(given)) throw wrongType('The "options.limits" argument must be an object.');
  return LIMITS.flatMap((name, category) => {
    const value = given[name];
    if (value === undefined) return [];
    if (!isInt32(value)) throw wrongType(`The "options.limits.${name}" argument must be an integer.`);
    if (value < 0) throw outOfRange(`The "options.limits.${name}" argument must be non-negative.`);
    return [[category, value]];
  });
}

/** `database.limits`. `limit()` returns a limit, and sets it unless `value` is negative. */
export function limitsObject(limit: (category: number, value: number) => number): object {
  const limits = {};
  for (const [category, name] of LIMITS.entries()) {
    Object.defineProperty(limits, name, {
      enumerable: true,
      get: () => limit(category, -1),
      set(given: unknown) {
        const value = given === Infinity ? INT32_MAX : given;
        if (!isInt32(value)) throw wrongType('Limit value must be a non-negative integer or Infinity.');
        if (value < 0) throw outOfRange('Limit value must be non-negative.');
        limit(category, value);
      },
    });
  }
  return Object.defineProperty(limits, Symbol.for('nodejs.util.inspect.custom'), { value: () => ({ ...limits }) });
}
