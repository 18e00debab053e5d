import { defineError } from '../errors/define';

export const ERR_UNHANDLED_ERROR = defineError(
  'ERR_UNHANDLED_ERROR',
  Error,
  (shown: string) => `Unhandled error. (${shown})`,
);
export const ERR_EVENT_RECURSION = defineError(
  'ERR_EVENT_RECURSION',
  Error,
  (type: string) => `The event "${type}" is already being dispatched`,
);
