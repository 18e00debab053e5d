// Puts the process object together: what is always the same at build time, and the rest at start-up.

import { checkBoolean, checkInteger } from '../../core/errors/validate';
import { EventEmitter } from '../../core/events/emitter';
import { defineLazyExports, defineLazyFunctions, lazy } from '../../core/library/lazy';
import { optionEnabled, optionValue, optionValues } from '../../core/library/options';
import { Slot, schedule } from '../../core/loop/schedule';
import { nextTick, runTicks } from '../../core/loop/ticks';
import { processEvents } from '../../core/process/emitter';
import { startEnvironment } from '../../core/process/environment';
import { activeHandles } from '../../core/process/handles';
import * as launch from '../../native/launch';
import * as native from '../../native/process';
import { referencedKinds } from '../../native/resource';
import { buildFacts } from './build-facts';
import { abort, chdir, cwd, execve, loadEnvFile, umask } from './control';
import { ending, exit, reallyExit, setExitCode } from './lifecycle';
import { defineStdio, makeUsedOutputs } from './stdio';
import * as uncaught from './uncaught';
import { cpuUsage, hrtime, memoryUsage, resourceUsage, threadCpuUsage } from './usage';
import { emitWarning, startWarnings } from './warnings';

const builtins = lazy(() => require(import('../modules/builtins')));
const inspector = lazy(() => require(import('../../native/inspector')));
const signals = lazy(() => require(import('./signals')));

function getActiveResourcesInfo(): string[] {
  return [
    ...referencedKinds(),
    ...Array(schedule[Slot.ReferencedTimers]).fill('Timeout'),
    ...Array(schedule[Slot.ReferencedImmediates]).fill('Immediate'),
  ];
}

function callRefMethod(target: unknown, name: 'ref' | 'unref'): void {
  const methods = target as Record<PropertyKey, unknown> | null | undefined;
  const method = methods?.[Symbol.for(`nodejs.${name}`)] ?? methods?.[name];
  if (typeof method === 'function') method.call(target);
}

function _getActiveHandles(): object[] {
  makeUsedOutputs();
  return activeHandles();
}

function _rawDebug(...args: unknown[]): void {
  require(import('../../native/stdio')).writeFully(
    2,
    `${require(import('../../core/util/inspect')).format(...args)}\n`,
  );
}

function setDebugPort(given: unknown): void {
  const port = Number(given) | 0;
  checkInteger(port, 'process.debugPort', 0, 65535);
  inspector().setPort(port);
}

const methods = {
  abort,
  availableMemory: native.availableMemory,
  chdir,
  constrainedMemory: native.constrainedMemory,
  cpuUsage,
  cwd,
  emitWarning,
  execve,
  exit,
  getActiveResourcesInfo,
  getBuiltinModule: (id: unknown) => builtins().getBuiltinModule(id),
  hrtime,
  kill: (pid: unknown, signal?: unknown) => signals().kill(pid, signal),
  loadEnvFile,
  memoryUsage,
  nextTick,
  openStdin: () => process.stdin.resume(),
  reallyExit,
  ref: (target: unknown) => callRefMethod(target, 'ref'),
  unref: (target: unknown) => callRefMethod(target, 'unref'),
  resourceUsage,
  threadCpuUsage,
  umask,
  uptime: native.uptime,
  setUncaughtExceptionCaptureCallback: uncaught.setUncaughtExceptionCaptureCallback,
  addUncaughtExceptionCaptureCallback: uncaught.addUncaughtExceptionCaptureCallback,
  hasUncaughtExceptionCaptureCallback: uncaught.hasUncaughtExceptionCaptureCallback,
  setSourceMapsEnabled(enabled: unknown): void {
    checkBoolean(enabled, 'enabled');
    Reflect.set(process, 'sourceMapsEnabled', enabled);
  },
  _fatalException: uncaught.offerToProgram,
  _getActiveHandles,
  _kill: native.sendSignal,
  _rawDebug,
  _tickCallback: runTicks,
};

function defineAccessor(name: string, get: () => unknown, set?: (value: unknown) => void): void {
  Object.defineProperty(process, name, { get, set, enumerable: true, configurable: name !== 'exitCode' });
}

function defineConstants(constants: object): void {
  for (const [name, value] of Object.entries(constants)) {
    Object.defineProperty(process, name, { value, enumerable: true, configurable: true });
  }
}

const isSignalName = (name: unknown): name is string => typeof name === 'string' && name.startsWith('SIG');

/** Runs at build time. */
export function defineProcess(): void {
  Object.setPrototypeOf(Object.getPrototypeOf(process), EventEmitter.prototype);
  EventEmitter.call(processEvents);
  Object.defineProperty(process, Symbol.toStringTag, { value: 'process', writable: true });
  defineConstants(buildFacts);
  Object.assign(process, methods, { domain: null, sourceMapsEnabled: false });
  defineLazyExports(process, () => require(import('./allowed-flags')), ['allowedNodeEnvironmentFlags']);
  defineLazyFunctions(process, () => require(import('./dlopen')), ['dlopen']);
  defineLazyExports(process, () => require(import('./finalization')), ['finalization']);
  defineLazyExports(process, () => require(import('../report/report')), ['report']);
  defineLazyFunctions(process, () => require(import('./credentials')), [
    'getuid',
    'geteuid',
    'getgid',
    'getegid',
    'getgroups',
    'setuid',
    'seteuid',
    'setgid',
    'setegid',
    'setgroups',
    'initgroups',
  ]);
  defineStdio();
  defineAccessor('exitCode', () => ending.code, setExitCode);
  defineAccessor('debugPort', () => inspector().port(), setDebugPort);
  defineAccessor('ppid', native.parentPid, () => {});
  defineAccessor('title', native.title, (title) => native.setTitle(`${title}`));
  defineAccessor(
    '_exiting',
    () => ending.begun,
    (begun) => {
      ending.begun = Boolean(begun);
    },
  );
  processEvents.on('newListener', (name: unknown) => isSignalName(name) && signals().startCatching(name));
  processEvents.on('removeListener', (name: unknown) => isSignalName(name) && signals().stopCatchingIfUnheard(name));
}

export function startProcess(): void {
  startEnvironment();
  process.execPath = launch.execPath();
  process.argv = [process.execPath, ...launch.scriptArguments()];
  process.execArgv = launch.execArguments();
  defineConstants({ pid: native.pid(), argv0: launch.program(), _preload_modules: optionValues('--require') });
  const code = optionValue('--eval');
  if (code !== undefined) defineConstants({ _eval: code });
  if (!optionEnabled('--strip-types', true)) Object.assign(process.features, { typescript: false });
  startWarnings();
}
