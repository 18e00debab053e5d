// Runs what the command line, or a worker's parent, asks for.

import { lazy } from '../core/library/lazy';
import { optionEnabled, optionValue, optionValues } from '../core/library/options';
import { resolve } from '../core/path/posix';
import { warnExperimental } from '../core/util/experimental';
import { preloadModules } from '../host/modules/commonjs/preload';
import { afterImports, runEntryPoint } from '../host/modules/entry';
import { ERR_INPUT_TYPE_NOT_ALLOWED } from '../host/modules/errors';
import { restrictProto } from '../host/modules/proto';
import { Module } from '../host/modules/public';
import { fileFormat } from '../host/modules/resolving';
import { self } from '../host/process/self';
import type { Entry } from '../host/worker/protocol';
import { joinParent } from '../host/worker/start';
import { scriptArguments } from '../native/launch';
import { readSource } from '../native/resolver';
import { allowDebuggers, pauseAtStartIfAsked } from './debugging';

const evaluation = lazy(() => require(import('../host/modules/eval')));
const checking = lazy(() => require(import('../host/modules/check')));

function refuse(problem: string, status: number): void {
  process.stderr.write(`${process.argv0}: ${problem}\n`);
  process.exit(status);
}

function runFile(path: string): void {
  // A forked child inherits the flag, and as in Node only an ES module minds.
  const found = optionValue('--input-type') && Module._findPath(path, null, true);
  if (found && fileFormat(found)?.startsWith('module')) throw ERR_INPUT_TYPE_NOT_ALLOWED();
  // What was preloaded may have its own ways to find files.
  const plain = ['--require', '--import', '--experimental-loader'].every((flag) => optionValues(flag).length === 0);
  if (plain && !Module._findPath(path, null, true)) refuse(`Error: Cannot find module '${path}' (MODULE_NOT_FOUND)`, 1);
  Module.runMain(path);
}

function wantsRepl(): boolean {
  if (optionEnabled('--interactive')) return true;
  const isTerminal = () => require(import('../io/tty/isatty')).isatty(0);
  return optionValue('--eval') === undefined && scriptArguments().length === 0 && isTerminal();
}

function runText(code: string | undefined): void {
  evaluation().exposeBuiltins();
  const print = optionEnabled('--print');
  if (wantsRepl()) require(import('../tools/repl/command')).runRepl();
  else if (code === undefined) evaluation().runEvalSource(readSource(), '[stdin]', print);
  if (code !== undefined) evaluation().runEvalSource(code, '[eval]', print);
}

/** Applies the flags that every thread heeds before it runs a script. */
function prepareRealm(): void {
  restrictProto(() => Object.prototype);
  if (!optionEnabled('--experimental-websocket', true)) Reflect.deleteProperty(globalThis, 'WebSocket');
  if (!optionEnabled('--experimental-global-navigator', true))
    for (const name of ['navigator', 'Navigator']) Reflect.deleteProperty(globalThis, name);
  if (optionEnabled('--report-on-signal')) require(import('../host/report/report')).applySignalSettings();
  if (optionEnabled('--report-on-fatalerror')) require(import('../host/report/report')).applyFatalSettings();
  if (optionEnabled('--enable-source-maps')) process.setSourceMapsEnabled(true);
  if (optionEnabled('--experimental-shadow-realm')) require(import('../host/vm/shadow-realm')).enableShadowRealms();
  if (optionValue('--heapsnapshot-signal') || optionValue('--heapsnapshot-near-heap-limit'))
    require(import('../host/v8/snapshot')).applySnapshotFlags();
  if (optionEnabled('--cpu-prof') || optionEnabled('--heap-prof'))
    require(import('../host/v8/profile-flags')).applyProfileFlags();
  const hops = optionValue('--async-stacks') ?? 'false';
  if (hops !== 'false') require(import('../core/async/stacks')).enableAsyncStacks(hops);
}

export function runMain(): void {
  const code = optionValue('--eval');
  const [script = '-'] = scriptArguments();
  const isUrl = optionEnabled('--entry-url');
  const runsTests = optionEnabled('--test');
  const path = code !== undefined || script === '-' || isUrl || runsTests ? undefined : resolve(script);
  allowDebuggers(path ? script : `${process.argv0}[${process.pid}]`, path ?? 'file://');
  prepareRealm();
  if (runsTests) {
    require(import('../tools/test/command')).runTestCommand();
    return;
  }
  if (path) process.argv[1] = path;
  if (isUrl) warnExperimental('--entry-url');
  preloadModules(optionValues('--require'));

  afterImports(() => {
    pauseAtStartIfAsked();
    if (optionEnabled('--check')) checking().checkSyntax(path);
    else if (path) runFile(process.argv[1]);
    else if (code === undefined && isUrl)
      runEntryPoint({ href: /^\/|^[\w+.-]+:/.test(script) ? script : `./${script}` });
    else runText(code);
  });
}

function runWorkerEntry({ kind, text }: Entry): void {
  if (kind === 'path') Module.runMain(text);
  else if (kind === 'url') runEntryPoint({ href: text });
  else {
    evaluation().exposeBuiltins();
    evaluation().runEvalSource(text, '[worker eval]');
  }
}

export function runWorker(): void {
  const { entry, goOnline } = joinParent();
  allowDebuggers(self.name ?? '', entry.kind === 'code' ? '' : entry.text);
  prepareRealm();
  goOnline();
  preloadModules(optionValues('--require'));
  afterImports(() => runWorkerEntry(entry));
}
