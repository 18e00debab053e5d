// What flags add to the globals or take away, and what V8 leaves to its embedder.

import { defineLazy, defineLazyExports, defineLazyFunctions } from '../core/library/lazy';
import { optionEnabled, optionValue } from '../core/library/options';

export function openLocalStorage(): unknown {
  const path = optionValue('--localstorage-file');
  if (path) return require(import('../io/storage/local')).openLocalStorage(path);
  const warning = 'localStorage is not available because --localstorage-file was not provided.';
  return process.emitWarning(warning, 'ExperimentalWarning');
}

export function adjustGlobals(): void {
  // V8 makes this object anew in each context, and not at all under --jitless.
  const wasm = Reflect.get(globalThis, 'WebAssembly');
  if (wasm)
    defineLazyFunctions(wasm, () => require(import('../protocols/fetch/wasm')), [
      'compileStreaming',
      'instantiateStreaming',
    ]);
  if (optionEnabled('--experimental-eventsource'))
    defineLazyExports(globalThis, () => require(import('../protocols/fetch/websocket')), ['EventSource'], false);
  if (!optionEnabled('--experimental-webstorage', true))
    for (const name of ['Storage', 'localStorage', 'sessionStorage']) Reflect.deleteProperty(globalThis, name);
  // Without a file it stays hidden, so that copying the globals warns of nothing.
  else if (optionValue('--localstorage-file')) defineLazy(globalThis, 'localStorage', openLocalStorage);
}
