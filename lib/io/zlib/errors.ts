import { defineError } from '../../core/errors/define';

export const ERR_BROTLI_INVALID_PARAM = defineError(
  'ERR_BROTLI_INVALID_PARAM',
  RangeError,
  (key: string) => `${key} is not a valid Brotli parameter`,
);
export const ERR_ZSTD_INVALID_PARAM = defineError(
  'ERR_ZSTD_INVALID_PARAM',
  RangeError,
  (key: string) => `${key} is not a valid zstd parameter`,
);
