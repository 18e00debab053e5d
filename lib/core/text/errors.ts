import { defineError } from '../errors/define';

export const ERR_ENCODING_NOT_SUPPORTED = defineError(
  'ERR_ENCODING_NOT_SUPPORTED',
  RangeError,
  (label: string) => `The "${label}" encoding is not supported`,
);
export const ERR_ENCODING_INVALID_ENCODED_DATA = defineError(
  'ERR_ENCODING_INVALID_ENCODED_DATA',
  TypeError,
  (encoding: string) => `The encoded data was not valid for encoding ${encoding}`,
);
