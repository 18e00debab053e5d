// The part of a realm's inspector that is in JavaScript. It is connected when the first debugger comes.

import { lazy } from '../../core/library/lazy';
import { join } from '../../core/path/posix';
import { moduleAt } from '../../host/modules/commonjs/module';
import { makeRequire } from '../../host/modules/commonjs/require';
import { workingFolder } from '../../host/modules/resolving';
import * as native from '../../native/inspector';
import { joinConsoles } from './console';
import { finishWithRealm } from './ending';

const CONSOLE_MODULE = '<inspector console>';
const EXPOSED =
  'Binding the inspector to a public IP with an open port is insecure, as it allows external hosts to connect to the ' +
  'inspector and perform a remote code execution attack. Documentation can be found at ' +
  'https://nodejs.org/api/cli.html#--inspecthostport';

const asyncStacks = lazy(() => require(import('./async-stacks')));
const consoleRequire = lazy(() => makeRequire(moduleAt(join(workingFolder(), CONSOLE_MODULE), CONSOLE_MODULE)));

let domains: typeof import('./domains') | undefined;

export function connectAgent(): void {
  native.setHooks({
    onCommand(session, message) {
      domains ??= require(import('./domains'));
      return domains.answer(session, message);
    },
    onDisconnect: (session) => domains?.forget(session),
    onAsyncStacks: (areWanted) => asyncStacks().followCallbacks(areWanted),
    onCommandLine: (names) => Object.assign(names, { require: consoleRequire() }),
    onExposed: () => process.emitWarning(EXPOSED, 'SecurityWarning'),
  });
  joinConsoles();
  finishWithRealm();
}
