import { MAX_LENGTH } from '../internal/buffer/allocate';
import { Buffer } from '../internal/buffer/buffer';
import { inspectLimit } from '../internal/buffer/inspect';
import { transcode } from '../internal/buffer/transcode';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_STATE } from '../internal/errors/common';
import { defineLazy } from '../internal/lazy';
import { isAnyArrayBuffer, isTypedArray } from '../internal/util/types';
import { checkNumber } from '../internal/validate';
import * as native from '../native/buffer';
import { atob, btoa } from '../web/base64';

function checkedInput(input: unknown): ArrayBufferView | ArrayBufferLike {
  if (!isTypedArray(input) && !isAnyArrayBuffer(input))
    throw ERR_INVALID_ARG_TYPE('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
  if (input.byteLength === 0 && ((isTypedArray(input) ? input.buffer : input) as ArrayBuffer).detached) {
    throw ERR_INVALID_STATE('Cannot validate on a detached buffer');
  }
  return input;
}

const buffer = {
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

for (const name of ['Blob', 'File']) defineLazy(buffer, name, () => require('../web/blob')[name]);
defineLazy(buffer, 'resolveObjectURL', () => require('../internal/url/object-urls').resolveObjectURL);

export default buffer;
