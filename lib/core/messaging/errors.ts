import { defineError } from '../errors/define';

export const ERR_BAD_TRANSFER_LIST = defineError('ERR_INVALID_ARG_TYPE', TypeError, (message: string) => message);
export const ERR_NOT_A_PORT = defineError(
  'ERR_INVALID_ARG_TYPE',
  TypeError,
  'The "port" argument must be a MessagePort instance',
);
export const ERR_CONSTRUCT_CALL_INVALID = defineError(
  'ERR_CONSTRUCT_CALL_INVALID',
  TypeError,
  'Constructor cannot be called',
);
export const ERR_CLOSED_MESSAGE_PORT = defineError(
  'ERR_CLOSED_MESSAGE_PORT',
  Error,
  'Cannot send data on closed MessagePort',
);
export const ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE = defineError(
  'ERR_MESSAGE_TARGET_CONTEXT_UNAVAILABLE',
  Error,
  'A message object could not be deserialized successfully in the target vm.Context',
);
