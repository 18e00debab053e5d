// The object that scripts get as node:buffer. zlib reads `kMaxLength` from it, which a script may lower.

import * as native from '../../native/buffer';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_STATE } from '../errors/common';
import { checkNumber } from '../errors/validate';
import { isAnyArrayBuffer, isTypedArray } from '../util/types';
import { MAX_LENGTH } from './allocate';
import { atob, btoa } from './base64';
import { Buffer } from './buffer';
import { inspectLimit } from './inspect';
import { transcode } from './transcode';

function checkedInput(input: unknown): ArrayBufferView | ArrayBufferLike {
  if (!isTypedArray(input) && !isAnyArrayBuffer(input))
    throw ERR_INVALID_ARG_TYPE('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
  if (input.byteLength === 0 && ((isTypedArray(input) ? input.buffer : input) as ArrayBuffer).detached) {
    throw ERR_INVALID_STATE('Cannot validate on a detached buffer');
  }
  return input;
}

export const buffer = {
  Buffer,
  transcode,
  isUtf8: (input: unknown) => native.isUtf8(checkedInput(input)),
  isAscii: (input: unknown) => native.isAscii(checkedInput(input)),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: native.MAX_STRING_LENGTH,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH: native.MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return inspectLimit.bytes;
  },
  set INSPECT_MAX_BYTES(bytes: number) {
    checkNumber(bytes, 'INSPECT_MAX_BYTES', 0);
    inspectLimit.bytes = bytes;
  },
};
