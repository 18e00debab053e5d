import { ERR_INVALID_ARG_TYPE, ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkBoolean, checkFunction, checkInt32, checkObject } from '../../core/errors/validate';
import type { Bytes } from '../../native/common';
import * as native from '../../native/crypto-derive';

import { bigintToBytes, bytesToBigint, converting, type Fields, isBytes } from './data';

function toNumberBytes(value: unknown, name: string): Bytes {
  if (isBytes(value)) return value;
  if (typeof value !== 'bigint')
    throw ERR_INVALID_ARG_TYPE(name, ['ArrayBuffer', 'TypedArray', 'Buffer', 'DataView', 'bigint'], value);
  if (value < 0n) throw ERR_OUT_OF_RANGE(name, '>= 0', value);
  return bigintToBytes(value);
}

function primeRequest(bits: unknown, options: unknown = {}): [native.PrimeSettings, (prime: ArrayBuffer) => unknown] {
  checkInt32(bits, 'size', 1);
  checkObject(options, 'options');
  const { safe = false, bigint = false, add, rem } = options as Fields;
  checkBoolean(safe, 'options.safe');
  checkBoolean(bigint, 'options.bigint');
  const settings = {
    bits,
    safe,
    add: add === undefined ? undefined : toNumberBytes(add, 'options.add'),
    rem: rem === undefined ? undefined : toNumberBytes(rem, 'options.rem'),
  };
  native.checkPrimeSettings(settings);
  return [settings, bigint ? bytesToBigint : (prime) => prime];
}

export function generatePrimeSync(size: unknown, options?: unknown): unknown {
  const [settings, convert] = primeRequest(size, options);
  return convert(native.generatePrimeSync(settings));
}

export function generatePrime(size: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  checkInt32(size, 'size', 1);
  checkFunction(callback, 'callback');
  const [settings, convert] = primeRequest(size, options);
  native.generatePrime(settings, converting(callback, convert));
}

/** OpenSSL picks the number of rounds itself, so `checks` is only validated. */
function checkRounds(options: unknown = {}): void {
  checkObject(options, 'options');
  const { checks = 0 } = options as Fields;
  checkInt32(checks, 'options.checks', 0);
}

export function checkPrimeSync(candidate: unknown, options?: unknown): boolean {
  const bytes = toNumberBytes(candidate, 'candidate');
  checkRounds(options);
  return native.isPrimeSync(bytes);
}

export function checkPrime(candidate: unknown, options: unknown, callback?: unknown): void {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  const bytes = toNumberBytes(candidate, 'candidate');
  checkFunction(callback, 'callback');
  checkRounds(options);
  native.checkCandidate(bytes);
  native.isPrime(bytes, converting(callback, Boolean));
}
