// module.register() and --experimental-loader.

import { lazy } from '../../core/library/lazy';
import { optionValues } from '../../core/library/options';
import { thread } from '../../core/process/thread';
import { self } from '../process/self';
import { HOOK_THREAD_NAME } from './hooks';
import { workingFolderUrl } from './resolving';

const client = lazy(() => require(import('../hook-threads/client')));

interface Options {
  parentURL?: unknown;
  data?: unknown;
  transferList?: Iterable<unknown>;
}

let warned = false;

export const isHookThread = (): boolean => self.name === HOOK_THREAD_NAME;

export function register(specifier: unknown, parent: unknown = undefined, options?: Options): void {
  // --require runs in each hook thread too, and must not start threads without end.
  if (isHookThread() && self.workerData !== null) return;
  if (!warned) {
    warned = true;
    const advice = '`module.register()` is deprecated. Use `module.registerHooks()` instead.';
    process.emitWarning(advice, 'DeprecationWarning', 'DEP0205');
  }
  const hasOptionsSecond = typeof parent === 'object' && parent !== null && !('href' in parent);
  const given: Options = hasOptionsSecond ? parent : { ...options, parentURL: parent };
  const { parentURL = 'data:', data, transferList = [] } = given;
  client().addHookThread(`${specifier}`, `${parentURL}`, data, [...transferList]);
}

export function registerFromFlags(): void {
  const specifiers = optionValues('--experimental-loader');
  if (specifiers.length > 0 && thread.isMain) {
    process.emitWarning(
      '`--experimental-loader` may be removed in the future; instead use `register()`',
      'ExperimentalWarning',
    );
  }
  for (const specifier of specifiers) client().addHookThread(specifier, workingFolderUrl());
}
