// Operations that make, follow and remove names in the file system.

import { Buffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkInt32, checkObject, checkOneOf, checkUint32 } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { resolve } from '../../core/path/posix';
import type { Path } from '../../native/fs';
import {
  coerceToPath,
  decode,
  isUtf8,
  type Options,
  pathText,
  toBoolean,
  toMode,
  toOptions,
  toPath,
} from './arguments';
import { type Form, PROMISE, perform, SYNC, shaped } from './forms';

export function rename(form: Form, oldPath: unknown, newPath: unknown) {
  return perform(form, 'rename', toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath'));
}

export function link(form: Form, existingPath: unknown, newPath: unknown) {
  return perform(form, 'link', toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath'));
}

export function symlink(form: Form, target: unknown, path: unknown, type?: unknown) {
  checkOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
  return perform(form, 'symlink', toPath(target, 'target'), toPath(path));
}

export function unlink(form: Form, path: unknown) {
  return perform(form, 'unlink', toPath(path));
}

function nameFrom(
  form: Form,
  call: 'readlink' | 'realpath' | 'resolveLinks' | 'mkdtemp',
  { encoding }: Options,
  path: Path,
) {
  if (isUtf8(encoding)) return perform(form, call, path, true) as string | Promise<string> | undefined;
  return shaped(
    form,
    (form) => perform(form, call, path, false),
    (name) => decode(name, encoding),
  );
}

export function readlink(form: Form, path: unknown, options?: unknown) {
  return nameFrom(form, 'readlink', toOptions(options), toPath(path));
}

/** Bytes stay bytes, since they need not be UTF-8. */
function absolute(path: Path): Path {
  if (typeof path === 'string') return resolve(path);
  const byteString = (bytes: Path) => Buffer.from(bytes).toString('latin1');
  return Buffer.from(resolve(byteString(process.cwd()), byteString(path)), 'latin1');
}

/** Unlike the system's, this one folds ".." before it follows links, and takes any value as its text. */
export function realpath(form: Form, path: unknown, options?: unknown) {
  return nameFrom(form, 'resolveLinks', toOptions(options), absolute(coerceToPath(path)));
}

export const system = {
  realpath: (form: Form, path: unknown, options?: unknown) =>
    nameFrom(form, 'realpath', toOptions(options), toPath(path)),
};

export function mkdir(form: Form, path: unknown, given?: unknown) {
  const directory = toPath(path);
  const isMode = typeof given === 'number' || typeof given === 'string';
  const options = (isMode ? { mode: given } : given) as Options | undefined;
  const recursive = toBoolean(options?.recursive, 'options.recursive');
  const mode = toMode(options?.mode, 0o777, isMode ? 'mode' : 'options.mode');
  return perform(form, recursive ? 'makeDirectories' : 'mkdir', directory, mode);
}

const warnOfTrailingX = lazy(() => {
  process.emitWarning(
    'mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html',
  );
  return true;
});

export function mkdtemp(form: Form, prefix: unknown, options?: unknown) {
  const start = toPath(prefix, 'prefix');
  if (pathText(start).endsWith('X')) warnOfTrailingX();
  return nameFrom(form, 'mkdtemp', toOptions(options), start);
}

export function mkdtempDisposable(form: Form, prefix: unknown, options?: unknown) {
  const start = toPath(prefix, 'prefix');
  const base = process.cwd();
  return shaped(
    form,
    (form) => mkdtemp(form, start, options),
    (path) => {
      // The working directory may have changed by the time it is removed.
      const fixed = resolve(base, String(path));
      const remove = () => rm(form === SYNC ? SYNC : PROMISE, fixed, { recursive: true, force: true });
      return { path, remove, [form === SYNC ? Symbol.dispose : Symbol.asyncDispose]: remove };
    },
  );
}

export function rmdir(form: Form, path: unknown, options?: unknown) {
  const directory = toPath(path);
  if (options !== undefined) {
    checkObject(options, 'options');
    const { recursive } = options as Options;
    if (recursive !== undefined) throw ERR_INVALID_ARG_VALUE('options.recursive', recursive, 'is no longer supported');
  }
  return perform(form, 'rmdir', directory);
}

export function rm(form: Form, path: unknown, options?: unknown) {
  const target = toPath(path);
  if (options !== undefined) checkObject(options, 'options');
  const { recursive, force, maxRetries = 0, retryDelay = 100 } = (options ?? {}) as Options;
  checkInt32(retryDelay, 'options.retryDelay', 0);
  checkUint32(maxRetries, 'options.maxRetries');
  return perform(
    form,
    'remove',
    target,
    toBoolean(recursive, 'options.recursive'),
    toBoolean(force, 'options.force'),
    maxRetries,
    retryDelay,
  );
}
