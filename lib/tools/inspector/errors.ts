import { defineError } from '../../core/errors/define';

export const ERR_INSPECTOR_ALREADY_CONNECTED = defineError(
  'ERR_INSPECTOR_ALREADY_CONNECTED',
  Error,
  'The inspector session is already connected',
);
export const ERR_INSPECTOR_NOT_CONNECTED = defineError(
  'ERR_INSPECTOR_NOT_CONNECTED',
  Error,
  'Session is not connected',
);
export const ERR_INSPECTOR_COMMAND = defineError(
  'ERR_INSPECTOR_COMMAND',
  Error,
  (reason: string, number = -32000) => `Inspector error ${number}: ${reason}`,
);
