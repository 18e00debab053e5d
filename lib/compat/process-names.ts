// The private members of `process` that few programs use.

import { loadedSpecifiers } from '../host/modules/builtins';
import { referencedKinds } from '../native/resource';

/** For prom-client and pm2, which count the requests under way by their constructors' names. */
export function _getActiveRequests(): object[] {
  return referencedKinds()
    .filter((kind) => kind.includes('Req'))
    .map((name) => Object.create({ constructor: { name } }));
}

/** For dd-trace, which in a bundle patches only the built-in modules that are loaded already. */
export function moduleLoadList(): string[] {
  return loadedSpecifiers().map((specifier) => `NativeModule ${specifier.replace(/^node:/, '')}`);
}

/** Tools that attach to a running process open and close its debugger with these two. */
export function _debugProcess(pid: number): void {
  process.kill(pid, 'SIGUSR1');
}

export function _debugEnd(): void {
  require(import('../tools/inspector/server')).close();
}
