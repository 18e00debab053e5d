import { type AnyFunction, checkFunction, checkString } from '../errors/validate';
import { type AsyncContext, captureContext, currentContext, enterContext } from '../loop/context';
import { execution, newScope, runInScope, type Scope } from '../loop/execution';
import { ERR_ASYNC_TYPE, ERR_INVALID_ASYNC_ID } from './errors';

export interface AsyncResourceOptions {
  triggerAsyncId?: number;
  requireManualDestroy?: boolean;
}

// Not private fields, which a Proxy or Object.create() would put out of reach.
const kScope = Symbol('scope');
const kContext = Symbol('context');

export class AsyncResource {
  readonly [kScope]: Scope;
  readonly [kContext]: AsyncContext = captureContext();

  constructor(type: string, options?: number | AsyncResourceOptions) {
    checkString(type, 'type');
    const triggerId = typeof options === 'number' ? options : options?.triggerAsyncId;
    if (triggerId !== undefined && !(Number.isSafeInteger(triggerId) && triggerId >= -1))
      throw ERR_INVALID_ASYNC_ID('triggerAsyncId', triggerId);
    this[kScope] = newScope(this, triggerId);
    if (execution.observer === undefined) return;
    if (type === '') throw ERR_ASYNC_TYPE(type);
    execution.observer.created(
      this[kScope],
      type,
      !(options as AsyncResourceOptions | undefined)?.requireManualDestroy,
    );
  }

  runInAsyncScope<This, Args extends unknown[], Result>(
    fn: (this: This, ...args: Args) => Result,
    thisArg?: This,
    ...args: Args
  ): Result {
    const outer = currentContext();
    enterContext(this[kContext]);
    try {
      return runInScope(this[kScope], fn as AnyFunction, thisArg, args) as Result;
    } finally {
      enterContext(outer);
    }
  }

  emitDestroy(): this {
    execution.observer?.destroyed(this[kScope]);
    return this;
  }

  asyncId(): number {
    return this[kScope].id;
  }

  triggerAsyncId(): number {
    return this[kScope].triggerId;
  }

  bind<Fn>(fn: Fn, thisArg?: unknown): Fn {
    checkFunction(fn, 'fn');
    const resource = this;
    function bound(this: unknown, ...args: unknown[]): unknown {
      return resource.runInAsyncScope(fn as AnyFunction, thisArg === undefined ? this : thisArg, ...args);
    }
    // Redefining `length` is slow, so it is done only when it differs.
    if (fn.length !== 0) Object.defineProperty(bound, 'length', { value: fn.length });
    return bound as Fn;
  }

  static bind<Fn>(fn: Fn, type?: string, thisArg?: unknown): Fn {
    checkFunction(fn, 'fn');
    return new AsyncResource(type || fn.name || 'bound-anonymous-fn').bind(fn, thisArg);
  }
}
