// The whole of util.types: every export is public.

import * as native from '../../native/types';
import { keyStateOf } from './keys';
import { typedArrayName } from './kind';

export const {
  isArgumentsObject,
  isArrayBuffer,
  isAsyncFunction,
  isBigIntObject,
  isBooleanObject,
  isDate,
  isExternal,
  isGeneratorFunction,
  isGeneratorObject,
  isMap,
  isMapIterator,
  isModuleNamespaceObject,
  isNativeError,
  isNumberObject,
  isPromise,
  isProxy,
  isRegExp,
  isSet,
  isSetIterator,
  isSharedArrayBuffer,
  isStringObject,
  isSymbolObject,
  isWeakMap,
  isWeakSet,
  isAnyArrayBuffer,
  isBoxedPrimitive,
} = native;

export const isArrayBufferView = ArrayBuffer.isView as (value: unknown) => value is NodeJS.ArrayBufferView;
export const isDataView = (value: unknown): value is DataView =>
  ArrayBuffer.isView(value) && typedArrayName(value) === undefined;
export const isTypedArray = (value: unknown): value is NodeJS.TypedArray => typedArrayName(value) !== undefined;
export const isUint8Array = (value: unknown): value is Uint8Array => typedArrayName(value) === 'Uint8Array';
export const isUint8ClampedArray = (value: unknown): value is Uint8ClampedArray =>
  typedArrayName(value) === 'Uint8ClampedArray';
export const isUint16Array = (value: unknown): value is Uint16Array => typedArrayName(value) === 'Uint16Array';
export const isUint32Array = (value: unknown): value is Uint32Array => typedArrayName(value) === 'Uint32Array';
export const isInt8Array = (value: unknown): value is Int8Array => typedArrayName(value) === 'Int8Array';
export const isInt16Array = (value: unknown): value is Int16Array => typedArrayName(value) === 'Int16Array';
export const isInt32Array = (value: unknown): value is Int32Array => typedArrayName(value) === 'Int32Array';
export const isFloat16Array = (value: unknown): value is Float16Array => typedArrayName(value) === 'Float16Array';
export const isFloat32Array = (value: unknown): value is Float32Array => typedArrayName(value) === 'Float32Array';
export const isFloat64Array = (value: unknown): value is Float64Array => typedArrayName(value) === 'Float64Array';
export const isBigInt64Array = (value: unknown): value is BigInt64Array => typedArrayName(value) === 'BigInt64Array';
export const isBigUint64Array = (value: unknown): value is BigUint64Array => typedArrayName(value) === 'BigUint64Array';
export const isKeyObject = (value: unknown): boolean => keyStateOf(value)?.kind === 'KeyObject';
export const isCryptoKey = (value: unknown): boolean => keyStateOf(value)?.kind === 'CryptoKey';
