import { type AnyFunction, checkString } from '../errors/validate';

const warnedCodes = new Set<string>();

/** Wraps `fn` so that its first call warns. A code warns once, however many functions share it. */
export function deprecate<T extends object>(
  fn: T,
  message: string,
  code?: string,
  { modifyPrototype = true }: { modifyPrototype?: boolean } = {},
): T {
  if (code !== undefined) checkString(code, 'code');
  const target = fn as AnyFunction;
  let pending = true;

  function deprecated(this: unknown, ...args: unknown[]): unknown {
    if (pending && !process.noDeprecation) {
      pending = false;
      if (code === undefined || !warnedCodes.has(code))
        process.emitWarning(message, 'DeprecationWarning', code, deprecated);
      if (code !== undefined) warnedCodes.add(code);
    }
    return new.target ? Reflect.construct(target, args, new.target) : Reflect.apply(target, this, args);
  }

  if (modifyPrototype) {
    Object.setPrototypeOf(deprecated, fn);
    if (target.prototype) deprecated.prototype = target.prototype;
    Object.defineProperty(deprecated, 'length', { value: target.length });
  }
  return deprecated as T;
}
