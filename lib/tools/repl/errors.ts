import { defineError } from '../../core/errors/define';

export const ERR_INVALID_REPL_EVAL_CONFIG = defineError(
  'ERR_INVALID_REPL_EVAL_CONFIG',
  TypeError,
  'Cannot specify both "breakEvalOnSigint" and "eval" for REPL',
);
export const ERR_SCRIPT_EXECUTION_INTERRUPTED = defineError(
  'ERR_SCRIPT_EXECUTION_INTERRUPTED',
  Error,
  'Script execution was interrupted by `SIGINT`',
);
