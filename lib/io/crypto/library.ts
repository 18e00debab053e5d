// What OpenSSL offers, and its settings.

import { ERR_NOT_IMPLEMENTED } from '../../core/errors/common';
import { checkNumber, checkString } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import type { Bytes } from '../../native/common';
import * as native from '../../native/crypto-digest';
import { isBytes } from './data';
import { ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH, ERR_WRONG_TYPE } from './errors';

const digestNames = lazy(native.digestNames);
const cipherNames = lazy(native.cipherNames);
const curveNames = lazy(native.curveNames);

export const getHashes = (): string[] => [...digestNames()];
export const getCiphers = (): string[] => [...cipherNames()];
export const getCurves = (): string[] => [...curveNames()];
export const getFips = (): number => Number(native.fipsEnabled());
export const setFips = (enable: unknown): void => native.enableFips(Boolean(enable));

export function setEngine(id: unknown, flags?: unknown): never {
  checkString(id, 'id');
  if (flags) checkNumber(flags, 'flags');
  throw ERR_NOT_IMPLEMENTED('crypto.setEngine()');
}

function checkComparable(value: unknown, name: string): asserts value is Bytes {
  if (!isBytes(value))
    throw ERR_WRONG_TYPE(`The "${name}" argument must be an instance of ArrayBuffer, Buffer, TypedArray, or DataView.`);
}

export function timingSafeEqual(a: unknown, b: unknown): boolean {
  checkComparable(a, 'buf1');
  checkComparable(b, 'buf2');
  if (a.byteLength !== b.byteLength) throw ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH();
  return native.equalInConstantTime(a, b);
}
