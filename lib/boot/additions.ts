// What flags add to the globals or take away, and what V8 leaves to its embedder.

import { defineLazy, defineLazyExports, defineLazyFunctions } from '../core/library/lazy';
import { optionEnabled, optionValue } from '../core/library/options';

/** Without a file it is undefined, and says nothing: many libraries read it only to learn whether they are in a browser. */
function openLocalStorage(): unknown {
  const path = optionValue('--localstorage-file');
  return path ? require(import('../io/storage/local')).openLocalStorage(path) : undefined;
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
  if (optionEnabled('--experimental-webstorage', true)) {
    const isEnumerable = Boolean(optionValue('--localstorage-file'));
    defineLazy(globalThis, 'localStorage', openLocalStorage, isEnumerable);
  } else for (const name of ['Storage', 'sessionStorage']) Reflect.deleteProperty(globalThis, name);
}
