import { defineError } from '../errors/define';

export const ERR_BUFFER_OUT_OF_BOUNDS = defineError('ERR_BUFFER_OUT_OF_BOUNDS', RangeError, (name?: string) =>
  name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds',
);
export const ERR_BUFFER_TOO_LARGE = defineError(
  'ERR_BUFFER_TOO_LARGE',
  RangeError,
  (limit: number) => `Cannot create a Buffer larger than ${limit} bytes`,
);
export const ERR_INVALID_BUFFER_SIZE = defineError(
  'ERR_INVALID_BUFFER_SIZE',
  RangeError,
  (bits: number) => `Buffer size must be a multiple of ${bits}-bits`,
);
export const indexOutOfRange = defineError('ERR_OUT_OF_RANGE', RangeError, 'Index out of range');
export const notAString = defineError('ERR_INVALID_ARG_TYPE', TypeError, 'argument must be a string');
