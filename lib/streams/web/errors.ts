import { defineError } from '../../core/errors/define';

export const ERR_WRONG_STATE = defineError('ERR_INVALID_STATE', TypeError, (what: string) => `Invalid state: ${what}`);
export const ERR_ARG_NOT_ITERABLE = defineError(
  'ERR_ARG_NOT_ITERABLE',
  TypeError,
  (shown: string) => `${shown} must be iterable`,
);
export const ERR_MISSING_OPTION = defineError('ERR_MISSING_OPTION', TypeError, (name: string) => `${name} is required`);
