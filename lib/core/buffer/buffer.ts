import * as native from '../../native/buffer';
import { calledFromPackage } from '../errors/caller';
import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { wantsPendingDeprecations } from '../library/options';
import { isAnyArrayBuffer } from '../util/types';
import { exposePoolSize, FastBuffer } from './allocate';
import { byteMethods } from './bytes';
import { checkUint8Array } from './checks';
import { encodedLength } from './codec';
import { alloc, allocUnsafe, allocUnsafeSlow, concat, copyBytesFrom, from } from './create';
import { Encoding, findEncoding, isEncoding } from './encoding';
import { inspect } from './inspect';
import { numberMethods } from './numbers';
import { includes, indexOf, lastIndexOf } from './search';
import { textMethods } from './text';

export { FastBuffer };

let warned = false;

// Only code that the user can change gets the warning.
function warnOfConstructor(): void {
  if (warned) return;
  if (calledFromPackage() && !wantsPendingDeprecations()) return;
  warned = true;
  process.emitWarning(
    'Buffer() is deprecated due to security and usability issues. Please use the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.',
    'DeprecationWarning',
    'DEP0005',
  );
}

const construct = function Buffer(value: unknown, encodingOrOffset: unknown, length: unknown) {
  warnOfConstructor();
  if (typeof value !== 'number') return from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw ERR_INVALID_ARG_TYPE('string', 'string', value);
  return alloc(value);
};

function byteLength(value: unknown, encoding?: unknown): number {
  if (typeof value === 'string') {
    return encodedLength(value, encoding ? (findEncoding(encoding) ?? Encoding.Utf8) : Encoding.Utf8);
  }
  if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
  throw ERR_INVALID_ARG_TYPE('string', ['string', 'Buffer', 'ArrayBuffer'], value);
}

function compare(buf1: unknown, buf2: unknown): number {
  checkUint8Array(buf1, 'buf1');
  checkUint8Array(buf2, 'buf2');
  return native.compare(buf1, buf2);
}

// Packages copy these with `for in`, so they are enumerable.
exposePoolSize(construct);
Object.assign(construct, {
  from,
  copyBytesFrom,
  of: (...items: number[]) => new FastBuffer(items),
  alloc,
  allocUnsafe,
  allocUnsafeSlow,
  isBuffer: (value: unknown) => value instanceof construct,
  compare,
  isEncoding,
  concat,
  byteLength,
});
Object.setPrototypeOf(construct, Uint8Array);
Object.defineProperty(construct, Symbol.species, { get: () => FastBuffer, configurable: true });

construct.prototype = Object.assign(FastBuffer.prototype, numberMethods, textMethods, byteMethods, {
  constructor: construct,
  indexOf,
  lastIndexOf,
  includes,
  inspect,
  [Symbol.for('nodejs.util.inspect.custom')]: inspect,
});

for (const [alias, name] of [
  ['parent', 'buffer'],
  ['offset', 'byteOffset'],
] as const) {
  Object.defineProperty(construct.prototype, alias, {
    enumerable: true,
    get() {
      return this instanceof FastBuffer ? this[name] : undefined;
    },
  });
}

export const Buffer = construct as unknown as BufferConstructor;
export type Buffer<T extends ArrayBufferLike = ArrayBufferLike> = globalThis.Buffer<T>;
