// Wraps the functions of native bindings, for the tools that follow callbacks. The rest of lib/ looks a
// function up at each call, so it needs no check of its own and pays nothing until this is used.

import type { AnyFunction } from '../errors/validate';

export function wrapBinding(binding: object, wrap: (call: AnyFunction, exportName: string) => AnyFunction): void {
  for (const [key, value] of Object.entries(binding)) {
    if (typeof value === 'function') Reflect.set(binding, key, wrap(value as AnyFunction, key));
  }
}
