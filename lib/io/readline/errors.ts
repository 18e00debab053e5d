import { defineError } from '../../core/errors/define';

export const ERR_INVALID_CURSOR_POS = defineError(
  'ERR_INVALID_CURSOR_POS',
  TypeError,
  'Cannot set cursor row without setting its column',
);
export const ERR_USE_AFTER_CLOSE = defineError('ERR_USE_AFTER_CLOSE', Error, (what: string) => `${what} was closed`);
