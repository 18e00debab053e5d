import { Encoding } from '../../native/buffer';
import { ERR_UNKNOWN_ENCODING } from '../errors/common';

export { Encoding };

const NAMES: BufferEncoding[] = ['utf8', 'latin1', 'ascii', 'utf16le', 'hex', 'base64', 'base64url'];

function byLowerCaseName(name: unknown): Encoding | undefined {
  switch (name) {
    case 'utf8':
    case 'utf-8':
      return Encoding.Utf8;
    case 'latin1':
    case 'binary':
      return Encoding.Latin1;
    case 'hex':
      return Encoding.Hex;
    case 'base64':
      return Encoding.Base64;
    case 'base64url':
      return Encoding.Base64Url;
    case 'ascii':
      return Encoding.Ascii;
    case 'utf16le':
    case 'utf-16le':
    case 'ucs2':
    case 'ucs-2':
      return Encoding.Utf16le;
    default:
      return undefined;
  }
}

export function findEncoding(name: unknown): Encoding | undefined {
  return byLowerCaseName(name) ?? byLowerCaseName(`${name}`.toLowerCase());
}

/** Undefined means UTF-8; an unknown name throws. */
export function toEncoding(name: unknown): Encoding {
  const encoding = name === undefined ? Encoding.Utf8 : findEncoding(name);
  if (encoding === undefined) throw ERR_UNKNOWN_ENCODING(name);
  return encoding;
}

/** The usual name of an encoding. Null, undefined and '' mean UTF-8. */
export function normalizeEncoding(name: unknown): BufferEncoding | undefined {
  if (name === undefined || name === null || name === '') return 'utf8';
  const encoding = typeof name === 'string' ? findEncoding(name) : undefined;
  return encoding === undefined ? undefined : NAMES[encoding];
}

export function isEncoding(name: unknown): name is BufferEncoding {
  return typeof name === 'string' && findEncoding(name) !== undefined;
}
