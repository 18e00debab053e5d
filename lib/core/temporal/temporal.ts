// V8's library was built without Temporal, so it comes from temporal-polyfill.

import { DateTimeFormat, givenOptions } from './hooks';

/** The polyfill keeps the Intl.DateTimeFormat that it finds, so it must not find a stub that a test has put there. */
function loadPolyfill() {
  const current = Object.getOwnPropertyDescriptor(Intl, 'DateTimeFormat');
  Reflect.defineProperty(Intl, 'DateTimeFormat', { value: DateTimeFormat, configurable: true });
  try {
    return require(import('temporal-polyfill/full/implementation'));
  } finally {
    if (current) Reflect.defineProperty(Intl, 'DateTimeFormat', current);
    else Reflect.deleteProperty(Intl, 'DateTimeFormat');
  }
}

const { Temporal, Intl: TemporalIntl, toTemporalInstant } = loadPolyfill();

export { Temporal, toTemporalInstant };

type Method = (this: object, ...values: unknown[]) => unknown;

const { prototype } = DateTimeFormat;
const twins = new WeakMap<object, object>();

function isTemporal(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return String(Reflect.get(value, Symbol.toStringTag)).startsWith('Temporal.');
}

/** Calls a method of the polyfill's formatter that has the same settings as V8's `format`. */
function callTwin(format: object, method: string, values: unknown[]): unknown {
  let twin = twins.get(format);
  if (!twin) {
    const { locale, timeZone } = prototype.resolvedOptions.call(format);
    twin = new TemporalIntl.DateTimeFormat(locale, { ...givenOptions.get(format), timeZone });
    twins.set(format, twin);
  }
  return Reflect.apply(Reflect.get(twin, method), twin, values);
}

// V8's formatters stay, and pass only Temporal objects on. None of those can exist before this runs.
for (const name of ['formatToParts', 'formatRange', 'formatRangeToParts']) {
  const value = new Proxy(Reflect.get(prototype, name) as Method, {
    apply: (own, format, values) =>
      values.some(isTemporal) ? callTwin(format, name, values) : Reflect.apply(own, format, values),
  });
  Reflect.defineProperty(prototype, name, { value });
}

const ownFormat = Object.getOwnPropertyDescriptor(prototype, 'format')?.get as (this: object) => Method;
const boundFormats = new WeakMap<object, Method>();
Reflect.defineProperty(prototype, 'format', {
  get(this: object): Method {
    let bound = boundFormats.get(this);
    if (!bound) {
      const own = ownFormat.call(this) as (value: unknown) => string;
      bound = (value) => (isTemporal(value) ? callTwin(this, 'format', [value]) : own(value));
      boundFormats.set(this, bound);
    }
    return bound;
  },
});
