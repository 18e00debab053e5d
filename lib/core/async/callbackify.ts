import { defineError } from '../errors/define';
import { type AnyFunction, checkFunction } from '../errors/validate';
import { nextTick } from '../loop/ticks';

const ERR_FALSY_VALUE_REJECTION = defineError(
  'ERR_FALSY_VALUE_REJECTION',
  Error,
  'Promise was rejected with falsy value',
);

// A falsy first argument would read as success.
function reportRejection(reason: unknown, callback: AnyFunction): void {
  if (reason) {
    callback(reason);
    return;
  }
  const error = Object.assign(ERR_FALSY_VALUE_REJECTION(), { reason });
  Error.captureStackTrace(error, reportRejection);
  callback(error);
}

export function callbackify(original: unknown): AnyFunction {
  checkFunction(original, 'original');
  const wrapper = function (this: unknown, ...args: unknown[]): void {
    const last = args.pop();
    checkFunction(last, 'last argument');
    const callback = last.bind(this);
    // In a tick, so that what the callback throws is an uncaught exception and not a rejection.
    (Reflect.apply(original, this, args) as Promise<unknown>).then(
      (result) => nextTick(callback, null, result),
      (reason) => nextTick(reportRejection, reason, callback),
    );
  };
  const properties = Object.getOwnPropertyDescriptors(original as { length: unknown; name: unknown });
  if (typeof properties.length?.value === 'number') properties.length.value += 1;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(wrapper, properties);
}
