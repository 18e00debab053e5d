import { type CodedError, defineError } from '../../core/errors/define';
import { onStart } from '../../core/library/startup';
import { fs } from '../../io/fs/public';
import * as native from '../../native/resolver';
import { bareBuiltins } from './builtins';
import { settings } from './settings';

onStart(() => native.setBuiltins(bareBuiltins));

let quiet = false;

/** Makes a call to the native resolver, and passes on its warnings and errors as lib's own. */
export function resolving<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    const error = thrown as CodedError;
    if (!error.code?.startsWith('ERR_')) throw error;
    throw defineError(error.code, error instanceof TypeError ? TypeError : Error, error.message)();
  } finally {
    for (let warning = native.takeDeprecation(); warning; warning = native.takeDeprecation()) {
      if (!quiet) process.emitWarning(warning[1], 'DeprecationWarning', warning[0]);
    }
  }
}

const { realpathSync } = fs;

/** Whether a tool has replaced fs.realpathSync(), as Bazel's does to keep links from leading out of its sandbox. */
export const followsLinksByScript = (): boolean => fs.realpathSync !== realpathSync;

export const realPathByScript = (path: string): string => `${fs.realpathSync(path)}`;

/** By a file's extension and its package's type. */
export function fileFormat(path: string): ReturnType<typeof native.formatOf> {
  const format = resolving(() => native.formatOf(path));
  return format?.endsWith('typescript') && !settings().stripTypes ? undefined : format;
}

/** For a search that the program did not ask for. */
export function withoutWarnings<T>(search: () => T): T {
  quiet = true;
  try {
    return search();
  } finally {
    quiet = false;
  }
}

/** A file's path for its URL. Any other URL stays as it is. */
export function pathOrUrl(url: string): string {
  return url.startsWith('file:') ? native.urlToPath(url) : url;
}

/** The reverse. What is neither absolute nor a URL, such as "[eval]", is taken to be in the working folder. */
export function urlOf(name: string): string {
  if (name.startsWith('/')) return native.pathToUrl(name);
  return /^[a-z][a-z\d+.-]*:/i.test(name)
    ? name
    : `${workingFolderUrl()}${native.pathToUrl(name).slice('file://'.length)}`;
}

/** The root, if the working folder has been removed. */
export function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return '/';
  }
}

export function workingFolderUrl(): string {
  return native.pathToUrl(workingFolder()).replace(/\/?$/, '/');
}
