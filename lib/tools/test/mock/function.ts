import { type AnyFunction, checkFunction, checkInteger } from '../../../core/errors/validate';

interface Call {
  arguments: unknown[];
  error: unknown;
  result: unknown;
  stack: Error;
  target: AnyFunction | undefined;
  this: unknown;
}

/** The `mock` property of a mocked function. */
export class MockFunctionContext {
  readonly #original: AnyFunction;
  readonly #putBack: (() => void) | undefined;
  readonly #once = new Map<number, AnyFunction>();
  readonly #times: number;
  #implementation: AnyFunction;
  #calls: Call[] = [];

  /** `putBack` returns a method to its object. */
  constructor(original: AnyFunction, implementation: AnyFunction, times: number, putBack?: () => void) {
    this.#original = original;
    this.#implementation = implementation;
    this.#times = times;
    this.#putBack = putBack;
  }

  /** A proxy, so that the name, length, prototype and statics stay those of the original. */
  static spy(context: MockFunctionContext): AnyFunction {
    return new Proxy(context.#original, {
      apply: (_, thisArg, args) => context.#record(args, undefined, thisArg, (fn) => Reflect.apply(fn, thisArg, args)),
      construct: (target, args, newTarget) =>
        context.#record(args, target, undefined, (fn) => Reflect.construct(fn, args, newTarget)) as object,
      get: (target, key, receiver) => (key === 'mock' ? context : Reflect.get(target, key, receiver)),
    });
  }

  get calls(): Call[] {
    return [...this.#calls];
  }

  callCount(): number {
    return this.#calls.length;
  }

  mockImplementation(implementation: unknown): void {
    checkFunction(implementation, 'implementation');
    this.#implementation = implementation;
  }

  mockImplementationOnce(implementation: unknown, onCall = this.#calls.length): void {
    checkFunction(implementation, 'implementation');
    checkInteger(onCall, 'onCall', this.#calls.length);
    this.#once.set(onCall, implementation);
  }

  resetCalls(): void {
    this.#calls = [];
  }

  restore(): void {
    if (this.#putBack) this.#putBack();
    else this.#implementation = this.#original;
  }

  #record(args: unknown[], target: AnyFunction | undefined, thisArg: unknown, invoke: (fn: AnyFunction) => unknown) {
    const index = this.#calls.length;
    const implementation = this.#once.get(index) ?? this.#implementation;
    this.#once.delete(index);
    if (index + 1 === this.#times) this.restore();
    let result: unknown;
    let error: unknown;
    try {
      result = invoke(implementation);
      return result;
    } catch (thrown) {
      error = thrown;
      throw thrown;
    } finally {
      this.#calls.push({ arguments: args, error, result, stack: new Error(), target, this: target ? result : thisArg });
    }
  }
}
