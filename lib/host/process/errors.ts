import { defineError } from '../../core/errors/define';

export const ERR_DLOPEN_DISABLED = defineError(
  'ERR_DLOPEN_DISABLED',
  Error,
  'Cannot load native addon because loading addons is disabled.',
);

export const ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET = defineError(
  'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET',
  Error,
  '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active',
);

export const ERR_UNKNOWN_CREDENTIAL = defineError(
  'ERR_UNKNOWN_CREDENTIAL',
  Error,
  (kind: string, id: string | number) => `${kind} identifier does not exist: ${id}`,
);
