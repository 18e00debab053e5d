// require() of an ES module.

import { optionValue } from '../../../core/library/options';
import * as native from '../../../native/es-module';
import { loading } from '../commonjs/load';
import { Module } from '../commonjs/module';
import { ERR_REQUIRE_ASYNC_MODULE, ERR_REQUIRE_CYCLE_MODULE } from '../errors';
import { pathOrUrl, urlOf } from '../resolving';
import { instantiate, recordFor } from './graph';
import { explainRunError } from './hints';
import { type ModuleRecord, NO_LIMITS } from './record';

// Code that was compiled from ES modules looks for `__esModule` before it trusts `default`.
const MARKED = 'export * from "m"; export { default } from "m"; export const __esModule = true;';

const markedNamespaces = new WeakMap<ModuleRecord, native.Namespace>();

function marked(record: ModuleRecord): native.Namespace {
  const handle = native.compile(MARKED, { name: record.url }, () => {}).value;
  native.link(handle, [record.handle]);
  native.instantiate(handle);
  native.evaluate(handle, NO_LIMITS);
  return native.namespaceOf(handle);
}

// A module that is running below this call cannot finish before it returns.
function refuseCycle(importer: ModuleRecord, specifier: string, imported: ModuleRecord): void {
  const status = native.status(imported.handle);
  if (status > native.EVALUATING) return;
  const isCommonJs = imported.format === 'commonjs';
  if (status === native.EVALUATING || (isCommonJs && loading.has(Module._cache[pathOrUrl(imported.url)] as Module))) {
    throw ERR_REQUIRE_CYCLE_MODULE(
      `import ${isCommonJs ? 'CommonJS ' : ''}Module ${specifier}`,
      pathOrUrl(importer.url),
    );
  }
}

/** For --trace-require-module. */
function trace(filename: string, parent: string | undefined): void {
  const mode = optionValue('--trace-require-module');
  if (!mode || (mode === 'no-node-modules' && parent?.includes('/node_modules/'))) return;
  process.emitWarning(
    `${parent ? `CommonJS module ${parent}` : 'A preload'} is loading ES Module ${filename} using require().\n` +
      'Support for loading ES Module in require() is an experimental feature and might change at any time',
    'ExperimentalWarning',
  );
}

export function requireEsModule(filename: string, source: string, parent: string | undefined): unknown {
  const record = recordFor(urlOf(filename), undefined, () => ({ format: 'module', source }));
  const { handle } = record;
  if (native.status(handle) === native.EVALUATING)
    throw ERR_REQUIRE_CYCLE_MODULE(`require() ES Module ${filename}`, parent);
  instantiate(record, refuseCycle);
  trace(filename, parent);
  if (native.isGraphAsync(handle)) throw ERR_REQUIRE_ASYNC_MODULE(filename, parent);
  const evaluation = native.evaluate(handle, NO_LIMITS);
  if (native.status(handle) === native.ERRORED) {
    evaluation.catch(() => {});
    throw explainRunError(native.errorOf(handle), record);
  }
  const namespace = native.namespaceOf(handle);
  if ('module.exports' in namespace) return namespace['module.exports'];
  if (!('default' in namespace) || '__esModule' in namespace) return namespace;
  return markedNamespaces.getOrInsertComputed(record, marked);
}
