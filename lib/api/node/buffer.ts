import { MAX_LENGTH } from '../../core/buffer/allocate';
import { Buffer } from '../../core/buffer/buffer';
import { inspectLimit } from '../../core/buffer/inspect';
import { transcode } from '../../core/buffer/transcode';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_STATE } from '../../core/errors/common';
import { checkNumber } from '../../core/errors/validate';
import { defineLazy, defineLazyExports } from '../../core/library/lazy';
import { atob, btoa } from '../../core/text/base64';
import { isAnyArrayBuffer, isTypedArray } from '../../core/util/types';
import * as native from '../../native/buffer';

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

defineLazyExports(buffer, () => require(import('../../streams/web/blob')), ['Blob', 'File']);
defineLazy(buffer, 'resolveObjectURL', () => require(import('../../core/url/object-urls')).resolveObjectURL);

export default buffer;
