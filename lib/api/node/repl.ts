import { addReplNames } from '../../compat/repl-names';
import { bareBuiltins } from '../../host/modules/builtins';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT, REPLServer, type ReplOptions, writer } from '../../tools/repl/server';
import { isValidSyntax, Recoverable } from '../../tools/repl/syntax';

function start(options?: string | ReplOptions) {
  return new REPLServer(options);
}

export default addReplNames({
  start,
  writer,
  REPLServer,
  REPL_MODE_SLOPPY,
  REPL_MODE_STRICT,
  Recoverable,
  isValidSyntax,
  builtinModules: bareBuiltins.filter((name) => !name.startsWith('_')),
});
