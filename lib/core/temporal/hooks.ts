// What Date and Intl need from the start, so that Temporal itself can load on first use.

import { lazy } from '../library/lazy';

const temporal = lazy(() => require(import('./temporal')));

/**
 * The options that each Intl.DateTimeFormat was given. They decide which fields of a Temporal object it shows, and
 * resolvedOptions() cannot tell them from the defaults.
 */
export const givenOptions = new WeakMap<object, Intl.DateTimeFormatOptions>();
export const DateTimeFormat = Intl.DateTimeFormat;

const OPTION_NAMES = (
  'calendar numberingSystem hour12 hourCycle weekday era year month day dayPeriod hour minute second ' +
  'fractionalSecondDigits timeZoneName formatMatcher dateStyle timeStyle'
).split(' ');

function remember(format: object, options: unknown): object {
  if (!options) return format;
  const given = OPTION_NAMES.map((name) => [name, Reflect.get(Object(options), name)]);
  givenOptions.set(format, Object.fromEntries(given.filter(([, value]) => value !== undefined)));
  return format;
}

export function prepareForTemporal(): void {
  const remembering = new Proxy(DateTimeFormat, {
    construct: (target, args, made) => remember(Reflect.construct(target, args, made), args[1]),
    apply: (target, receiver, args) => remember(Reflect.apply(target, receiver, args), args[1]),
  });
  Intl.DateTimeFormat = remembering;
  DateTimeFormat.prototype.constructor = remembering;

  const { toTemporalInstant } = {
    toTemporalInstant(this: Date): unknown {
      return temporal().toTemporalInstant.call(this);
    },
  };
  Object.defineProperty(Date.prototype, 'toTemporalInstant', {
    value: toTemporalInstant,
    writable: true,
    configurable: true,
  });
}
