// Built-in modules as ES modules.

import * as native from '../../../native/es-module';
import { isComputed } from '../../../native/library';
import { loadBuiltin } from '../builtins';
import { type ModuleRecord, NO_LIMITS, syntheticRecord } from './record';

const STAR = /\*\s*(?:as\s+([\w$]+)\s+from\b|as\b|from\b|\/[*/])/g;
// A name may be a string, as in `import { "a\x62" as c }`, where any escape but these can stand for a letter or for nothing.
const ESCAPE_IN_NAME = /\\u|['"][\w$]*\\[^bfnrtv'"\\]/;

/**
 * Whether a module may read an export whose name is not in its text. It may, through `export *`, an escape in a name, or
 * a namespace that it passes on. `http.get`, `'http'` and `http-errors` pass none on.
 */
function mayUseAnyName(text: string): boolean {
  if (ESCAPE_IN_NAME.test(text)) return true;
  for (const { 1: namespace, index } of text.matchAll(STAR)) {
    if (!namespace || !text.endsWith('import ', index) || /\beval\b/.test(text)) return true;
    const passedOn = new RegExp(`(?<![\\w$]|\\* as )${RegExp.escape(namespace)}(?![\\w$'"-]|\\.[\\w$])`);
    if (passedOn.test(text)) return true;
  }
  return false;
}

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
    const any = text === undefined || mayUseAnyName(text);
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
