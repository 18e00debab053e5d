// node:module's view of the compile cache, which is on whether or not a program asks for it.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkBoolean, checkString } from '../../core/errors/validate';
import { resolve } from '../../core/path/posix';
import * as native from '../../native/compile-cache';

export const compileCacheStatus = Object.freeze({
  __proto__: null,
  FAILED: 0,
  ENABLED: 1,
  ALREADY_ENABLED: 2,
  DISABLED: 3,
});

export function enableCompileCache(options: unknown = {}): { status: number; message?: string; directory?: string } {
  const given = typeof options === 'string' ? { directory: options } : options;
  if (typeof given !== 'object' || given === null) throw ERR_INVALID_ARG_TYPE('options', ['string', 'Object'], given);
  const { directory, portable } = given as Record<string, unknown>;
  if (directory !== undefined) checkString(directory, 'options.directory');
  // Entries are found by content and not by path, so every cache is portable.
  if (portable !== undefined) checkBoolean(portable, 'options.portable');
  try {
    const status = native.enable(directory || undefined);
    if (status === compileCacheStatus.DISABLED) return { status, message: 'Disabled by NODE_DISABLE_COMPILE_CACHE' };
    const isAsAsked = directory && status === compileCacheStatus.ENABLED;
    return { status, directory: isAsAsked ? resolve(directory) : native.folder() };
  } catch (error) {
    return { status: compileCacheStatus.FAILED, message: (error as Error).message };
  }
}

export function getCompileCacheDir(): string | undefined {
  return native.folder();
}

export function flushCompileCache(): void {
  native.flush();
}
