// Built-in modules as ES modules.

import * as native from '../../../native/es-module';
import { isComputed } from '../../../native/library';
import { loadBuiltin } from '../builtins';
import { type ModuleRecord, NO_LIMITS, syntheticRecord } from './record';

// A star that may be that of `import * as` or `export * from`, or an escape that may hide a name.
const MAY_USE_ANY_NAME = /\*\s*(as\b|from\b|\/[*/])|\\u/;

const refreshers: (() => void)[] = [];

export function builtinRecord(url: string): ModuleRecord {
  const exports = loadBuiltin(url) as Record<string, unknown>;
  const names = Object.keys(exports).filter((name) => name !== 'default');
  // A getter may load a whole subsystem, so it runs only once an importer's source names it.
  const unread = new Set(names.filter((name) => isComputed(exports, name)));
  const valueFor = (name: string) => (name === 'default' ? exports : unread.has(name) ? undefined : exports[name]);
  const record = syntheticRecord(url, 'builtin', [...names, 'default'], () => valueFor);
  native.instantiate(record.handle);
  native.evaluate(record.handle, NO_LIMITS);

  record.onImport = (text) => {
    if (unread.size === 0) return;
    const any = text === undefined || MAY_USE_ANY_NAME.test(text);
    for (const name of unread) {
      if (!any && !text.includes(name)) continue;
      native.setExport(record.handle, name, exports[name]);
      unread.delete(name);
    }
  };
  refreshers.push(() => {
    for (const name of names) native.setExport(record.handle, name, valueFor(name));
  });
  return record;
}

export function syncBuiltinESMExports(): void {
  for (const refresh of refreshers) refresh();
}
