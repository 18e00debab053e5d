// spawn() and fork().

import { AbortError, ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkAbortSignal, checkObject } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { optionValue } from '../../core/library/options';
import { nextTick } from '../../core/loop/ticks';
import { setTimeout } from '../../core/loop/timers';
import { ChildProcess } from './child';
import { checkNoNull, killSignalOf, ownOptions, toPath, toRequest } from './command';
import { ERR_CHILD_PROCESS_IPC_REQUIRED } from './errors';
import { expandStdio } from './stdio';

const aborts = lazy(() => require(import('../../core/events/abort-listener')));
const { spawn: plainSpawn } = ChildProcess.prototype;

function untilEnd(child: ChildProcess, guard: Disposable): void {
  // A child that could not start has no 'exit'.
  child.once(child.pid === undefined ? 'close' : 'exit', () => guard[Symbol.dispose]());
}

export function spawn(file: unknown, args?: unknown, options?: unknown): ChildProcess {
  const request = toRequest(file, args, options, ChildProcess.prototype.spawn !== plainSpawn);
  const { signal, timeout } = request;
  checkAbortSignal(signal, 'options.signal');
  const child = new ChildProcess();
  child.spawn(request);

  const kill = () => child.kill(killSignalOf(request));
  if (timeout) untilEnd(child, setTimeout(kill, timeout));
  if (signal) {
    const abort = () => kill() && child.emit('error', new AbortError(undefined, { cause: signal.reason }));
    if (signal.aborted) nextTick(abort);
    else untilEnd(child, aborts().addAbortListener(signal, abort));
  }
  return child;
}

// With the script that was given to -e, the child would run that again and fork without end.
function inheritedFlags(): string[] {
  const flags = process.execArgv;
  const code = optionValue('--eval');
  if (code === undefined) return flags;
  const position = flags.lastIndexOf(code);
  return position > 0 ? flags.toSpliced(position - 1, 2) : flags.filter((flag) => !/^--(eval|print)\b/.test(flag));
}

export function fork(modulePath: unknown, maybeArgs?: unknown, maybeOptions?: unknown): ChildProcess {
  const path = toPath(modulePath, 'modulePath');
  const omitsArgs = typeof maybeArgs === 'object' && maybeArgs !== null && !Array.isArray(maybeArgs);
  const args = omitsArgs ? [] : (maybeArgs ?? []);
  if (!Array.isArray(args)) throw ERR_INVALID_ARG_TYPE('args', 'Array', args);
  const given = (omitsArgs ? maybeArgs : maybeOptions) ?? {};
  checkObject(given, 'options');

  const options = ownOptions(given, { shell: false });
  checkNoNull(options.execPath, 'options.execPath');
  const flags = options.execArgv && options.execArgv !== process.execArgv ? options.execArgv : inheritedFlags();
  for (const [i, flag] of flags.entries()) checkNoNull(flag, `options.execArgv[${i}]`);
  if (!Array.isArray(options.stdio)) {
    const byDefault = options.silent ? 'pipe' : 'inherit';
    options.stdio = [...expandStdio(typeof options.stdio === 'string' ? options.stdio : byDefault), 'ipc'];
  } else if (!options.stdio.includes('ipc')) {
    throw ERR_CHILD_PROCESS_IPC_REQUIRED();
  }
  return spawn(options.execPath || process.execPath, [...flags, path, ...args], options);
}
