// Loads the modules of lib/. It is the first JavaScript to run, and can import nothing but its binding.

import { binding, compile, intrinsics, moduleIds } from '../../native/library';

// Every other module's `Promise` or `Date` comes from here, so it is the original whatever a script replaces.
const originals = Object.fromEntries(intrinsics().map((name) => [name, Reflect.get(globalThis, name)]));
// Packages replace the members of this one, for example to parse large integers.
originals.JSON = Object.create(null, Object.getOwnPropertyDescriptors(JSON));

const loaded = new globalThis.Map<string, { exports: object }>();

// Every module of lib/ has this as `process`, whatever a script does to the global.
const processObject: NodeJS.Process = Object.create(function process() {}.prototype);

// The snapshot has bytecode only for what ran at build time, and for these. Every program calls much of
// each, and restoring a function takes a tenth as long as compiling it.
const RUN_AT_START = [
  ...[
    'boot/boot',
    'boot/main',
    'boot/additions',
    'boot/debugging',
    'core/library/',
    'core/path/',
    'core/loop/',
    'host/modules/',
  ],
  ...['host/process/lifecycle', 'host/process/stdio', 'host/process/object', 'core/process/environment'],
  ...['host/worker/start', 'host/worker/stdio', 'host/worker/direct', 'host/process/warnings'],
  ...['core/messaging/endpoint', 'core/messaging/port', 'core/messaging/clone'],
  ...['core/events/target', 'core/events/node-target', 'core/events/registry', 'core/util/format'],
  ...['host/console/output', 'host/console/console', 'io/net/server', 'io/net/listen-options', 'io/net/bind'],
];

// Once the snapshot has been made, each module comes from a code cache that has all its functions.
let isMakingSnapshot = true;

const asItIs = (module: object) => module;

function resolve(specifier: string, importer: string): string {
  if (!specifier.startsWith('.')) return `vendor/${specifier}`;
  // Every specifier is "./" or some "../", and then a plain path.
  let folderEnd = importer.lastIndexOf('/') + 1;
  let start = specifier.startsWith('./') ? './'.length : 0;
  for (; specifier.startsWith('../', start); start += '../'.length)
    folderEnd = importer.lastIndexOf('/', folderEnd - 2) + 1;
  return importer.slice(0, folderEnd) + specifier.slice(start);
}

/** `id` is a module's path in lib/, without the extension. The module itself reads it as `module.id`. */
export function load(id: string): object {
  const known = loaded.get(id);
  if (known) return known.exports;
  const isBinding = id.startsWith('native/');
  const module = { id, exports: isBinding ? binding(id.slice('native/'.length)) : {} };
  loaded.set(id, module);
  if (isBinding) return module.exports;

  // A bundled package sees the built-in modules as scripts do.
  const require = id.startsWith('vendor/') ? loadPublic : (specifier: string) => load(resolve(specifier, id));
  try {
    const body = compile(id, isMakingSnapshot && RUN_AT_START.some((start) => id.startsWith(start)));
    body.call(module.exports, module.exports, require, module, processObject, asItIs, asItIs, originals);
  } catch (error) {
    loaded.delete(id);
    throw error;
  }
  return module.exports;
}

/** What a script gets for "node:fs", "fs" or "gyre:worker": the default export of its file. */
export function loadPublic(specifier: string): unknown {
  const id = specifier.includes(':') ? specifier.replace(':', '/') : `node/${specifier}`;
  return (load(`api/${id}`) as { default: unknown }).default;
}

/** Every specifier that loadPublic() knows, with its scheme. */
export const publicSpecifiers = (): string[] => toSpecifiers(moduleIds());

export const loadedSpecifiers = (): string[] => toSpecifiers([...loaded.keys()]);

function toSpecifiers(ids: string[]): string[] {
  return ids
    .filter((id) => id.startsWith('api/node/') || id.startsWith('api/gyre/'))
    .map((id) => id.slice('api/'.length).replace('/', ':'));
}

/** Runs while the snapshot is made. Returns the function that starts a realm from it. */
export function loadCore(): () => void {
  const ids = moduleIds();
  const stale = RUN_AT_START.find((start) => !ids.some((id) => id.startsWith(start)));
  if (stale) throw new Error(`RUN_AT_START names ${stale}, which is not in lib/`);
  loaded.set('core/library/loader', { exports });
  const { start } = load('boot/boot') as { start(): void };
  isMakingSnapshot = false;
  return start;
}
