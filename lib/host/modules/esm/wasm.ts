// WebAssembly files as ES modules. Each becomes a small JavaScript module that imports what it needs.

import { warnExperimental } from '../../../core/util/experimental';
import * as native from '../../../native/es-module';
import type { Source } from '../hooks';
import type { ModuleRecord } from './record';

interface Descriptor {
  module: string;
  name: string;
  kind: string;
}
declare const WebAssembly: {
  Module: {
    new (bytes: Source, options: object): object;
    imports(module: object): Descriptor[];
    exports(module: object): Descriptor[];
  };
  Instance: new (module: object, imports: object) => { exports: Record<string, unknown> };
  Global: new () => { value: unknown };
  LinkError: ErrorConstructor;
};

const RESERVED = /^wasm(-js)?:/;

// JavaScript sees the value of an exported global, but another WebAssembly module shares the global itself.
const rawExports = new WeakMap<object, Record<string, unknown>>();

function checkNames(imports: Descriptor[], exports: Descriptor[], url: string): void {
  const refuse = (what: string, name: string) => {
    throw new WebAssembly.LinkError(`Invalid Wasm ${what} "${name}" in ${url}`);
  };
  for (const { module, name } of imports) {
    if (module.startsWith('wasm-js:')) refuse('import', module);
    if (RESERVED.test(name)) refuse('import name', name);
  }
  for (const { name } of exports) if (RESERVED.test(name)) refuse('export name', name);
}

function unwrapGlobal(value: unknown): unknown {
  try {
    return value instanceof WebAssembly.Global ? value.value : value;
  } catch {
    return undefined; // A v128 has no JavaScript value.
  }
}

export function wasmRecord(url: string, bytes: Source): ModuleRecord {
  const compiled = new WebAssembly.Module(bytes, {
    builtins: ['js-string'],
    importedStringConstants: 'wasm:js/string-constants',
  });
  const imports = WebAssembly.Module.imports(compiled);
  const exports = WebAssembly.Module.exports(compiled);
  checkNames(imports, exports, url);
  const specifiers = [...new Set(imports.map(({ module }) => module))];
  const quote = JSON.stringify;
  const text = [
    ...specifiers.map((specifier, index) => `import * as i${index} from ${quote(specifier)};`),
    `const values = import.meta.instantiate([${specifiers.map((_, index) => `i${index}`)}]);`,
    ...exports.map(({ name }, index) => `const e${index} = values[${index}]; export { e${index} as ${quote(name)} };`),
  ].join('\n');

  function instantiate(namespaces: object[]): unknown[] {
    warnExperimental('Importing WebAssembly module instances');
    const given = namespaces.map((namespace, index) => [specifiers[index], rawExports.get(namespace) ?? namespace]);
    const instance = new WebAssembly.Instance(compiled, Object.fromEntries(given));
    rawExports.set(native.namespaceOf(handle), instance.exports);
    return exports.map(({ name }) => unwrapGlobal(instance.exports[name]));
  }
  const handle = native.compile(text, { name: url }, (meta) => Object.assign(meta, { instantiate })).value;
  return { url, format: 'wasm', handle, sourceObject: compiled };
}
