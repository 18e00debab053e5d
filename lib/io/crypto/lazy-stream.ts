// Hashes and ciphers are streams, but few are used as one, so their stream state waits for a use.

import { initTransform, Transform, type TransformCallback, type TransformOptions } from '../../streams/node/transform';

export const kStreamOptions = Symbol('kStreamOptions');

/** Only its prototype is used: constructors that extend it set `kStreamOptions` and nothing else. */
export class LazyTransform extends Transform {
  declare [kStreamOptions]: unknown;
}

const STATES = ['_readableState', '_writableState'];

function defineOwn(stream: object, name: string, value: unknown): void {
  Object.defineProperty(stream, name, { value, writable: true, enumerable: true, configurable: true });
}

for (const name of STATES) {
  Object.defineProperty(LazyTransform.prototype, name, {
    configurable: true,
    get(this: LazyTransform) {
      if (!Object.hasOwn(this, kStreamOptions)) return undefined;
      initTransform(this, this[kStreamOptions] as TransformOptions | undefined);
      this._writableState.decodeStrings = false;
      return Reflect.get(this, name);
    },
    set(this: LazyTransform, value: unknown) {
      defineOwn(this, name, value);
    },
  });
}

/** Calls back with what `step` returns or throws. */
export function relay(step: () => unknown, callback: TransformCallback): void {
  let output: unknown;
  try {
    output = step();
  } catch (error) {
    callback(error as Error);
    return;
  }
  callback(null, output);
}
