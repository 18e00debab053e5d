// The REPL of `gyre` on a terminal, and of `gyre -i`.

import { join } from '../../core/path/posix';
import { preloadModules } from '../../host/modules/commonjs/preload';
import { addUncaughtExceptionCaptureCallback } from '../../host/process/uncaught';
import { os } from '../../io/os/public';
import { REPL_MODE_SLOPPY, REPL_MODE_STRICT, REPLServer } from './server';

const HISTORY_SIZE = 1000;

export function runRepl(): void {
  if (process.env.NODE_REPL_EXTERNAL_MODULE) {
    preloadModules([process.env.NODE_REPL_EXTERNAL_MODULE]);
    return;
  }
  const { NODE_REPL_HISTORY, NODE_REPL_HISTORY_SIZE, NODE_REPL_MODE, NODE_NO_READLINE } = process.env;
  process.stdout.write(`Welcome to gyre v${process.versions.gyre}, with the API of Node.js ${process.version}.\n`);
  process.stdout.write('Type ".help" for more information.\n');
  const server = new REPLServer({
    useGlobal: true,
    breakEvalOnSigint: true,
    replMode: NODE_REPL_MODE === 'strict' ? REPL_MODE_STRICT : REPL_MODE_SLOPPY,
    terminal: NODE_NO_READLINE === '1' ? false : undefined,
  });
  // Here every error is the user's, whatever led to it.
  addUncaughtExceptionCaptureCallback((error: unknown) => server._handleUncaught(error));
  server.on('exit', () => process.exit());
  if (!server.terminal) return;
  const size = Number(NODE_REPL_HISTORY_SIZE);
  server.setupHistory({
    filePath: NODE_REPL_HISTORY ?? join(os.homedir(), '.gyre_history'),
    size: size > 0 ? size : HISTORY_SIZE,
  });
}
