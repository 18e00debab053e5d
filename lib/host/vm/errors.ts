import { defineError } from '../../core/errors/define';

export const ERR_VM_MODULE_STATUS = defineError(
  'ERR_VM_MODULE_STATUS',
  Error,
  (rule: string) => `Module status ${rule}`,
);
export const ERR_VM_MODULE_ALREADY_LINKED = defineError(
  'ERR_VM_MODULE_ALREADY_LINKED',
  Error,
  'Module has already been linked',
);
export const ERR_VM_MODULE_NOT_MODULE = defineError(
  'ERR_VM_MODULE_NOT_MODULE',
  Error,
  'Provided module is not an instance of Module',
);
export const ERR_VM_MODULE_DIFFERENT_CONTEXT = defineError(
  'ERR_VM_MODULE_DIFFERENT_CONTEXT',
  Error,
  'Linked modules must use the same context',
);
export const ERR_VM_MODULE_LINK_FAILURE = defineError(
  'ERR_VM_MODULE_LINK_FAILURE',
  Error,
  (message: string) => message,
);
export const ERR_VM_MODULE_CACHED_DATA_REJECTED = defineError(
  'ERR_VM_MODULE_CACHED_DATA_REJECTED',
  Error,
  'cachedData buffer was rejected',
);
export const ERR_MODULE_LINK_MISMATCH = defineError(
  'ERR_MODULE_LINK_MISMATCH',
  TypeError,
  (message: string) => message,
);
