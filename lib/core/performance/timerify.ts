import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { type AnyFunction, checkFunction, checkObject } from '../errors/validate';
import { now } from '../loop/clock';
import { kInternal, PerformanceNodeEntry } from './entry';
import { RecordableHistogram } from './histogram';
import { isObserved, notifyObservers } from './observer';

export function timerify(fn: AnyFunction, options: { histogram?: unknown } = {}): AnyFunction {
  checkFunction(fn, 'fn');
  checkObject(options, 'options');
  const { histogram }: { histogram?: unknown } = options;
  if (histogram !== undefined && !(histogram instanceof RecordableHistogram))
    throw ERR_INVALID_ARG_TYPE('options.histogram', 'RecordableHistogram', histogram);

  const report = (start: number, args: unknown[]) => {
    const duration = now() - start;
    histogram?.record(Math.max(Math.ceil(duration * 1e6), 1));
    if (isObserved('function'))
      notifyObservers(
        Object.assign(new PerformanceNodeEntry(kInternal, fn.name, 'function', start, duration, args), args),
      );
  };

  function timerified(this: unknown, ...args: unknown[]): unknown {
    const start = now();
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(() => report(start, args));
    report(start, args);
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: fn.length, enumerable: true },
    name: { value: `timerified ${fn.name}`, enumerable: true },
  });
}
