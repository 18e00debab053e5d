// The first module of a program or a worker.

import { lazy } from '../../core/library/lazy';
import { optionEnabled, optionValues } from '../../core/library/options';
import { resolve } from '../../core/path/posix';
import { stalledAwaits } from '../../native/es-module';
import { sourceExcerpt } from '../../native/loop';
import { onOutOfWork } from '../process/lifecycle';
import { triggerUncaught } from '../process/uncaught';
import { Module } from './commonjs/module';
import { esmLoader } from './dynamic-import';
import type { ModuleRecord } from './esm/record';
import { hookThread } from './hooks';
import { isHookThread, registerFromFlags } from './register';
import { fileFormat, urlOf, workingFolderUrl } from './resolving';

const graph = lazy(() => require(import('./esm/graph')));
const records = lazy(() => require(import('./esm/record')));

const UNSETTLED_AWAIT = 13;

/** Makes the failure of `start` the program's, and also its never ending. */
function supervise(start: () => Promise<unknown>, stalled: () => string[] = () => []): void {
  let settled = false;
  onOutOfWork(() => {
    if (settled || process.exitCode) return;
    process.exitCode = UNSETTLED_AWAIT;
    if (!optionEnabled('--warnings', true)) return;
    for (const excerpt of stalled())
      process.stderr.write(`Warning: Detected unsettled top-level await at ${excerpt}\n\n`);
  });
  (async () => {
    try {
      // An ES module runs as a microtask, so its promises go before its ticks.
      await undefined;
      await start();
      settled = true;
    } catch (error) {
      settled = true;
      triggerUncaught(error, 'unhandledRejection', sourceExcerpt(error));
    }
  })();
}

function runRecord(find: () => ModuleRecord): void {
  let record: ModuleRecord | undefined;
  supervise(
    () => {
      record = find();
      records().entryPoint.url = record.url;
      return esmLoader().evaluate(record);
    },
    () => (record ? stalledAwaits(record.handle) : []),
  );
}

/** For an ES module whose source has been read, or that has no file. */
export function runEsEntry(name: string, source: string): void {
  const url = urlOf(name);
  runRecord(() => graph().recordFor(url, undefined, () => ({ format: 'module', source })));
}

/** Runs the modules named by --experimental-loader and --import, and then `task`. A hook thread has its own work. */
export function afterImports(task: () => void): void {
  if (isHookThread()) {
    require(import('../hook-threads/server')).serveHooks();
    return;
  }
  registerFromFlags();
  const specifiers = optionValues('--import');
  if (specifiers.length === 0) {
    task();
    return;
  }
  supervise(async () => {
    const parentUrl = workingFolderUrl();
    for (const specifier of specifiers) await esmLoader().importModule(specifier, parentUrl);
    // As a tick, so that CommonJS sees ticks and promises in their usual order.
    process.nextTick(task);
  });
}

/** Runs a file, named by its path or by a URL object, as the main module. */
export function runEntryPoint(entry: string | { href: string } = process.argv[1]): void {
  const importUrl = (url: string) => runRecord(() => graph().findRecord(url, undefined, Object.create(null)));
  if (typeof entry !== 'string') {
    importUrl(entry.href);
    return;
  }
  const path = resolve(entry);
  const found = Module._findPath(path, null, true);
  if (hookThread.resolve) {
    importUrl(urlOf(found || path));
    return;
  }
  // An unknown extension is treated as ".js" would be.
  const format = found && (fileFormat(found) ?? fileFormat(`${found}.js`));
  if (found && (format === 'module' || format === 'module-typescript' || format === 'wasm')) importUrl(urlOf(found));
  else Module._load(path, null, true);
}
