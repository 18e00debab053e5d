import { type AnyFunction, checkObject } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { type InspectOptions, inspect, kInspect } from '../../core/util/inspect';

const wording = lazy(() => require(import('./message')));

export type DiffStyle = 'simple' | 'full';

export interface Failure {
  message?: unknown;
  actual?: unknown;
  expected?: unknown;
  operator?: string;
  diff?: DiffStyle;
  details?: (Failure & { stack?: string })[];
  stackStartFn?: AnyFunction | object;
  stackStartFunction?: AnyFunction;
}

const MOST_LINES = 10;
const LONG_STRING = 512;

// The message shows a long string already. As in Node, a long line loses its start.
function abridged(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', MOST_LINES + 1);
  if (lines.length > MOST_LINES) return [...lines.slice(0, MOST_LINES), '...'].join('\n');
  return value.length > LONG_STRING ? `${value.slice(LONG_STRING)}...` : value;
}

export class AssertionError extends Error {
  declare generatedMessage: boolean;
  declare code: string;
  declare actual: unknown;
  declare expected: unknown;
  declare operator: string | undefined;
  declare diff: DiffStyle;

  constructor(options: Failure) {
    checkObject(options, 'options');
    const { actual, expected, operator, details, diff = 'simple' } = options;
    super(wording().messageFor(options));
    this.generatedMessage = !options.message;
    // The stack is made now, while the name carries the code.
    const name = { __proto__: null, value: 'AssertionError [ERR_ASSERTION]', writable: true, configurable: true };
    Object.defineProperty(this, 'name', name);
    Error.captureStackTrace(this, (options.stackStartFn ?? options.stackStartFunction ?? new.target) as AnyFunction);
    void this.stack;
    this.name = 'AssertionError';
    this.code = 'ERR_ASSERTION';
    Object.assign(
      this,
      details ? { actual: undefined, expected: undefined, operator: undefined } : { actual, expected, operator },
    );
    for (const [i, detail] of details?.entries() ?? []) {
      for (const key of ['message', 'actual', 'expected', 'operator'] as const)
        Reflect.set(this, `${key} ${i}`, detail[key]);
      Reflect.set(this, `stack trace ${i}`, detail.stack);
    }
    this.diff = diff;
  }

  override toString(): string {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  [kInspect](_depth: number, options: InspectOptions): string {
    const { actual, expected } = this;
    Object.assign(this, { actual: abridged(actual), expected: abridged(expected) });
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Object.assign(this, { actual, expected });
    }
  }
}
