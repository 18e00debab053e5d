import { normalizeEncoding } from '../../core/buffer/encoding';
import { ERR_INVALID_ARG_VALUE, ERR_UNKNOWN_ENCODING } from '../../core/errors/common';
import { checkInteger } from '../../core/errors/validate';

let defaultBytes = 64 * 1024;
let defaultObjects = 16;

export function getDefaultHighWaterMark(objectMode?: boolean): number {
  return objectMode ? defaultObjects : defaultBytes;
}

export function setDefaultHighWaterMark(objectMode: boolean, value: number): void {
  checkInteger(value, 'value', 0);
  if (objectMode) defaultObjects = value;
  else defaultBytes = value;
}

/** `shared` is the option for both sides of a duplex, which wins over the side's `own`. */
export function chooseHighWaterMark(shared: unknown, own: unknown, ownName: string, objectMode: boolean): number {
  if (shared != null) return checkedHighWaterMark(shared, 'highWaterMark');
  return own != null ? checkedHighWaterMark(own, ownName) : getDefaultHighWaterMark(objectMode);
}

function checkedHighWaterMark(value: unknown, name: string): number {
  if (Number.isInteger(value) && (value as number) >= 0) return value as number;
  throw ERR_INVALID_ARG_VALUE(`options.${name}`, value);
}

export function checkEncoding(encoding: unknown): asserts encoding is BufferEncoding {
  if (typeof encoding !== 'string' || encoding === '' || normalizeEncoding(encoding) === undefined)
    throw ERR_UNKNOWN_ENCODING(encoding);
}

export function chooseEncoding(encoding: unknown): BufferEncoding {
  if (encoding == null) return 'utf8';
  checkEncoding(encoding);
  return encoding;
}
