// The source maps of loaded modules, kept only while `process.sourceMapsEnabled`.

import { checkBoolean, checkObject } from '../../../core/errors/validate';
import { lazy } from '../../../core/library/lazy';
import { debugging } from '../../../core/process/debugging';
import type { Compiled } from '../../../native/script';
import { urlOf } from '../resolving';
import type { SourceMap } from './source-map';

const loading = lazy(() => require(import('./load')));

const mapsByUrl = new Map<string, () => SourceMap | undefined>();
// The flag and process.setSourceMapsEnabled() cover everything.
let scope = { nodeModules: true, generatedCode: true };

/** Notes the source map of a module that has been compiled, and returns the module. */
export function withSourceMap<T>({ value, sourceMapUrl }: Compiled<T>, name: string, source: string): T {
  debugging.onModule?.(urlOf(name), source, sourceMapUrl);
  if (!process.sourceMapsEnabled || (!scope.nodeModules && name.includes('/node_modules/'))) return value;
  const url = urlOf(name);
  if (sourceMapUrl) mapsByUrl.set(url, loading().loadSourceMap(sourceMapUrl, url, source));
  else mapsByUrl.delete(url);
  return value;
}

const mapsByOwner = new WeakMap<object, () => SourceMap | undefined>();

/** From now on, the map of the file lasts only as long as `owner`. */
export function tieSourceMap(name: string, owner: object): void {
  if (mapsByUrl.size === 0) return;
  const url = urlOf(name);
  const load = mapsByUrl.get(url);
  if (!load) return;
  mapsByOwner.set(owner, load);
  mapsByUrl.set(url, mapOf(new WeakRef(owner)));
}

// Apart from tieSourceMap(), so that the closure cannot share a scope with the owner.
function mapOf(owner: WeakRef<object>): () => SourceMap | undefined {
  return () => mapsByOwner.get(owner.deref() as object)?.();
}

export function findSourceMap(name: unknown): SourceMap | undefined {
  return typeof name === 'string' && name && mapsByUrl.size > 0 ? mapsByUrl.get(urlOf(name))?.() : undefined;
}

export function getSourceMapsSupport(): object {
  const enabled = process.sourceMapsEnabled;
  const { nodeModules, generatedCode } = scope;
  return Object.freeze({
    __proto__: null,
    enabled,
    nodeModules: enabled && nodeModules,
    generatedCode: enabled && generatedCode,
  });
}

export function setSourceMapsSupport(enabled: unknown, options: unknown = {}): void {
  checkBoolean(enabled, 'enabled');
  checkObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options as Record<string, unknown>;
  checkBoolean(nodeModules, 'options.nodeModules');
  checkBoolean(generatedCode, 'options.generatedCode');
  scope = { nodeModules, generatedCode };
  process.setSourceMapsEnabled(enabled);
}
