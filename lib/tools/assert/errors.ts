import { defineError } from '../../core/errors/define';

export const ERR_AMBIGUOUS_ARGUMENT = defineError(
  'ERR_AMBIGUOUS_ARGUMENT',
  TypeError,
  (name: string, reason: string) => `The "${name}" argument is ambiguous. ${reason}`,
);
