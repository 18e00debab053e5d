import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import {
  type AnyFunction,
  checkBoolean,
  checkFunction,
  checkInteger,
  checkObject,
} from '../../../core/errors/validate';
import { lazy } from '../../../core/library/lazy';
import { callerOf } from '../declare';
import { MockFunctionContext } from './function';
import type { MockModuleContext } from './module';
import { MockPropertyContext, replaceProperty } from './property';
import type { MockTimers } from './timers';

const modules = lazy(() => require(import('./module')));
const timers = lazy(() => require(import('./timers')));

interface Options {
  times?: number;
  getter?: boolean;
  setter?: boolean;
}

/** Reads `[implementation][, options]`. */
function parseArguments(args: unknown[]): [AnyFunction | undefined, Options & { times: number }] {
  const [implementation, options = {}] = typeof args[0] === 'object' && args[0] !== null ? [undefined, args[0]] : args;
  if (implementation !== undefined) checkFunction(implementation, 'implementation');
  checkObject(options, 'options');
  const { times = Infinity }: Options = options;
  if (times !== Infinity) checkInteger(times, 'options.times', 1);
  return [implementation, { ...options, times }];
}

function checkMember(object: unknown, key: unknown, keyName: string): asserts object is object {
  if (typeof object !== 'function' && !Array.isArray(object)) checkObject(object, 'object');
  if (typeof key !== 'string' && typeof key !== 'symbol')
    throw ERR_INVALID_ARG_TYPE(keyName, ['string', 'symbol'], key);
}

function findDescriptor(object: object | null, key: PropertyKey): PropertyDescriptor | undefined {
  if (object === null) return undefined;
  return Object.getOwnPropertyDescriptor(object, key) ?? findDescriptor(Object.getPrototypeOf(object), key);
}

export class MockTracker {
  #mocks: { restore(): void }[] = [];
  #timers: MockTimers | undefined;

  get timers(): MockTimers {
    this.#timers ??= new (timers().MockTimers)();
    return this.#timers;
  }

  fn(...args: unknown[]): AnyFunction {
    const hasOriginal = typeof args[0] !== 'object' || args[0] === null;
    // Not an arrow, since a mock can be called with `new`.
    const original = (hasOriginal ? args.shift() : undefined) ?? function () {};
    checkFunction(original, 'original');
    const [implementation = original, { times }] = parseArguments(args);
    const context = new MockFunctionContext(original, implementation, times);
    this.#mocks.push(context);
    return MockFunctionContext.spy(context);
  }

  method(object: unknown, methodName: PropertyKey, ...args: unknown[]): AnyFunction {
    checkMember(object, methodName, 'methodName');
    const [implementation, { times, getter = false, setter = false }] = parseArguments(args);
    checkBoolean(getter, 'options.getter');
    checkBoolean(setter, 'options.setter');
    if (getter && setter) throw ERR_INVALID_ARG_VALUE('options.setter', setter, "cannot be used with 'options.getter'");
    const slot = getter ? 'get' : setter ? 'set' : 'value';
    // A lazy property becomes a plain one when it is read.
    if (slot === 'value' && findDescriptor(object, methodName)?.get) Reflect.get(object, methodName);
    const descriptor = findDescriptor(object, methodName);
    const original = descriptor?.[slot];
    if (typeof original !== 'function') throw ERR_INVALID_ARG_VALUE('methodName', original, 'must be a method');

    const context = new MockFunctionContext(original, implementation ?? original, times, () => putBack());
    const spy = MockFunctionContext.spy(context);
    const putBack = replaceProperty(object, methodName, { ...descriptor, [slot]: spy });
    this.#mocks.push(context);
    return spy;
  }

  getter(object: unknown, methodName: PropertyKey, ...args: unknown[]): AnyFunction {
    return this.#accessor('getter', object, methodName, args);
  }

  setter(object: unknown, methodName: PropertyKey, ...args: unknown[]): AnyFunction {
    return this.#accessor('setter', object, methodName, args);
  }

  property(object: unknown, propertyName: PropertyKey, ...replacement: [value?: unknown]): object {
    checkMember(object, propertyName, 'propertyName');
    const context = new MockPropertyContext(object, propertyName, replacement);
    this.#mocks.push(context);
    return new Proxy(object, { get: (target, key) => (key === 'mock' ? context : Reflect.get(target, key)) });
  }

  module(specifier: unknown, options: unknown = {}): MockModuleContext {
    const { file = '[eval]' } = callerOf(MockTracker.prototype.module);
    const context = new (modules().MockModuleContext)(specifier, options, file);
    this.#mocks.push(context);
    return context;
  }

  /** The newest first, so that a member which was mocked twice ends as it began. */
  restoreAll(): void {
    for (const mock of this.#mocks.toReversed()) mock.restore();
  }

  reset(): void {
    this.restoreAll();
    this.#mocks = [];
    this.#timers?.reset();
  }

  #accessor(kind: 'getter' | 'setter', object: unknown, methodName: PropertyKey, args: unknown[]): AnyFunction {
    const [implementation, options] = parseArguments(args);
    if (options[kind] === false) throw ERR_INVALID_ARG_VALUE(`options.${kind}`, false, 'cannot be false');
    return this.method(object, methodName, implementation, { ...options, [kind]: true });
  }
}
