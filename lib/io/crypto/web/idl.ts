// Web IDL's conversions, for the types that WebCrypto uses. `where` starts any error's message.

import { isArrayBuffer, isUint8Array } from '../../../core/util/types';
import type { Bytes } from '../../../native/common';
import { isOnSharedMemory } from '../../../native/crypto-digest';
import type { Fields } from '../data';
import { slotsOf } from './crypto-key';
import { missingMember, outOfRange, wrongType, wrongValue } from './errors';
import type { Converter, Dictionary, KeySlots } from './types';

function isObjectLike(value: unknown): value is object {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

export const text: Converter<string> = (value, where) => {
  if (typeof value === 'symbol') throw wrongType(`${where} is a Symbol and cannot be converted to a string.`);
  return `${value}`;
};

/** With [EnforceRange]. */
function unsigned(bits: number): Converter<number> {
  const max = 2 ** bits - 1;
  return (value, where) => {
    if (typeof value === 'symbol' || typeof value === 'bigint')
      throw wrongType(
        `${where} is a ${typeof value === 'symbol' ? 'Symbol' : 'BigInt'} and cannot be converted to a number.`,
      );
    const number = Math.trunc(Number(value));
    if (!Number.isFinite(number)) throw wrongType(`${where} is not a finite number.`);
    if (number < 0 || number > max) throw outOfRange(`${where} is outside the expected range of 0 to ${max}.`);
    return Math.abs(number);
  };
}
export const octet = unsigned(8);
export const unsignedShort = unsigned(16);
export const unsignedLong = unsigned(32);

export const bufferSource: Converter<Bytes> = (value, where) => {
  if (ArrayBuffer.isView(value)) {
    if (isOnSharedMemory(value)) throw wrongType(`${where} is a view on a SharedArrayBuffer, which is not allowed.`);
  } else if (!isArrayBuffer(value)) {
    throw wrongType(`${where} is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.`);
  }
  return value as Bytes;
};

export const bigInteger: Converter<Uint8Array> = (value, where) => {
  if (!isUint8Array(value)) throw wrongType(`${where} is not an Uint8Array object.`);
  return new Uint8Array(bufferSource(value, where) as Uint8Array);
};

export const cryptoKey: Converter<KeySlots> = (value, where) => {
  const slots = slotsOf(value);
  if (!slots) throw wrongType(`${where} is not of type CryptoKey.`);
  return slots;
};

export const identifier: Converter<object | string> = (value, where) =>
  isObjectLike(value) ? value : text(value, where);

function enumeration(name: string, values: string[]): Converter<string> {
  return (value, where) => {
    const string = text(value, where);
    if (!values.includes(string))
      throw wrongValue(`${where} value '${string}' is not a valid enum value of type ${name}.`);
    return string;
  };
}

function sequence<T>(item: Converter<T>): Converter<T[]> {
  return (value, where) => {
    if (!isObjectLike(value) || !(Symbol.iterator in value))
      throw wrongType(`${where} can not be converted to sequence.`);
    const items: T[] = [];
    for (const each of value as Iterable<unknown>) items.push(item(each, `${where}[${items.length}]`));
    return items;
  };
}

export const USAGES = [
  'encrypt',
  'decrypt',
  'sign',
  'verify',
  'deriveKey',
  'deriveBits',
  'wrapKey',
  'unwrapKey',
  'encapsulateKey',
  'encapsulateBits',
  'decapsulateKey',
  'decapsulateBits',
];
export const keyUsages = sequence(enumeration('KeyUsage', USAGES));
export const keyFormat = enumeration('KeyFormat', [
  'raw',
  'raw-public',
  'raw-seed',
  'raw-secret',
  'raw-private',
  'pkcs8',
  'spki',
  'jwk',
]);

interface Member {
  key: string;
  convert: Converter;
  isRequired: boolean;
  /** What follows `where` in an error's message. */
  place: string;
}

const memberLists = new Map<Dictionary, Member[]>();

/** In the order in which Web IDL reads them. */
function listMembers(type: Dictionary): Member[] {
  const { name, required = {}, optional } = type;
  const converters = { ...required, ...optional };
  const members = Object.keys(converters)
    .sort()
    .map((key) => ({ key, convert: converters[key], isRequired: key in required, place: `: ${key} in ${name}` }));
  memberLists.set(type, members);
  return members;
}

export function dictionary(type: Dictionary, value: unknown, where: string, result: Fields = {}): Fields {
  if (value != null && !isObjectLike(value)) throw wrongType(`${where} can not be converted to a dictionary`);
  for (const { key, convert, isRequired, place } of memberLists.get(type) ?? listMembers(type)) {
    const given = (value as Fields | undefined)?.[key];
    if (given !== undefined) result[key] = convert(given, where + place);
    else if (isRequired)
      throw missingMember(
        `${where} can not be converted to '${type.name}' because '${key}' is required in '${type.name}'.`,
      );
  }
  return result;
}

const JWK_STRINGS = 'kty use alg crv x y d n e p q dp dq qi k pub priv'.split(' ');
const JSON_WEB_KEY: Dictionary = {
  name: 'JsonWebKey',
  optional: { ...Object.fromEntries(JWK_STRINGS.map((name) => [name, text])), key_ops: sequence(text), ext: Boolean },
};
export const jsonWebKey: Converter<Fields> = (value, where) => dictionary(JSON_WEB_KEY, value, where);
