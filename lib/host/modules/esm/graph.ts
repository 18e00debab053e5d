// Loads a module and all that it imports. Nothing here waits, so require() and import share it.

import * as native from '../../../native/es-module';
import { reportLoad } from '../../../native/resolver';
import { ERR_SOURCE_PHASE_NOT_DEFINED, ERR_UNKNOWN_MODULE_FORMAT } from '../errors';
import { hookThread, resolveHooks, sourceText } from '../hooks';
import { substitutes } from '../substitutes';
import { compileUnlessModule, withoutTypes } from '../syntax';
import { builtinRecord } from './builtin';
import { commonJsRecord, jsonRecord } from './commonjs';
import { explainLinkError } from './hints';
import { type Read, readModule } from './read';
import { type ModuleRecord, textRecord } from './record';
import { resolveImport } from './resolve';

// By URL and the `type` attribute.
const records = new Map<string, ModuleRecord>();
// A module that does not compile gives the same error until its source changes.
const failures = new Map<string, { source: Read['source']; error: unknown }>();
// By importer and specifier. The language requires the same answer each time, whatever happens to the files.
const answers = new Map<string | undefined, Map<string, ModuleRecord>>();

function makeRecord(url: string, { format: given, source, detected }: Read): ModuleRecord {
  if (given === 'builtin') return builtinRecord(url);
  if (given === 'wasm') return require(import('./wasm')).wasmRecord(url, source ?? '');
  const { source: text, format } = detected ?? withoutTypes({ source: sourceText(source ?? ''), format: given }, url);
  switch (format ?? (compileUnlessModule(text, url) ? 'commonjs' : 'module')) {
    case 'module':
      return textRecord(url, text);
    case 'commonjs':
      return commonJsRecord(url, text, detected?.body);
    case 'json':
      return jsonRecord(url, text);
    default:
      throw ERR_UNKNOWN_MODULE_FORMAT(format, url);
  }
}

/** `read` is called only if the module is new, or did not compile before. */
export function recordFor(url: string, type: string | undefined, read: () => Read): ModuleRecord {
  const key = type === undefined ? url : `${url} ${type}`;
  const known = records.get(key);
  if (known) return known;
  if (url.startsWith('file:')) reportLoad(url);
  const contents = read();
  const failure = failures.get(key);
  if (failure && failure.source === contents.source) throw failure.error;
  try {
    const record = makeRecord(url, contents);
    records.set(key, record);
    failures.delete(key);
    return record;
  } catch (error) {
    failures.set(key, { source: contents.source, error });
    throw error;
  }
}

function resolveRecord(specifier: string, parentUrl: string | undefined, attributes: native.Attributes): ModuleRecord {
  const resolved = resolveImport(specifier, parentUrl, attributes);
  const final = resolved.importAttributes ?? attributes;
  return (
    substitutes.get(resolved.url)?.forImport(final) ??
    recordFor(resolved.url, final.type, () => readModule(resolved, final))
  );
}

export function findRecord(
  specifier: string,
  parentUrl: string | undefined,
  attributes: native.Attributes,
): ModuleRecord {
  if (resolveHooks.active || hookThread.resolve || substitutes.size > 0)
    return resolveRecord(specifier, parentUrl, attributes);
  const known = answers.getOrInsertComputed(parentUrl, () => new Map());
  const key = `${JSON.stringify(attributes)}${specifier}`;
  const record = known.get(key) ?? resolveRecord(specifier, parentUrl, attributes);
  known.set(key, record);
  return record;
}

function link(record: ModuleRecord): NonNullable<ModuleRecord['dependencies']> {
  const dependencies = [];
  const linked = [];
  for (const { specifier, attributes, phase } of native.requests(record.handle)) {
    const found = findRecord(specifier, record.url, attributes);
    found.onImport?.(record.text);
    if (phase === 'source' && !found.sourceObject) throw ERR_SOURCE_PHASE_NOT_DEFINED(found.url);
    linked.push(phase === 'source' ? found.sourceObject : found.handle);
    if (phase !== 'source') dependencies.push({ specifier, record: found });
  }
  native.link(record.handle, linked);
  record.text = undefined;
  return dependencies;
}

/** Makes a module ready to evaluate. `onEdge` sees each import of each module that has not run yet. */
export function instantiate(
  root: ModuleRecord,
  onEdge?: (importer: ModuleRecord, specifier: string, imported: ModuleRecord) => void,
): void {
  const reached = new Set([root]);
  for (const record of reached) {
    if (native.status(record.handle) >= (onEdge ? native.EVALUATED : native.INSTANTIATED)) continue;
    record.dependencies ??= link(record);
    for (const { specifier, record: imported } of record.dependencies) {
      onEdge?.(record, specifier, imported);
      reached.add(imported);
    }
  }
  try {
    native.instantiate(root.handle);
  } catch (error) {
    throw explainLinkError(error, reached);
  }
}
