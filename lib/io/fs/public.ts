// The object that scripts get as node:fs. Streams and the module loader call through it, because packages such as
// graceful-fs replace its members.

import { checkFunction } from '../../core/errors/validate';
import { defineLazy, defineLazyValue } from '../../core/library/lazy';
import { kResultNames } from '../../core/util/promisify';
import { constants } from './constants';
import * as contents from './contents';
import * as descriptors from './descriptors';
import { Dirent } from './dirent';
import { callbackForm, type Operation, originals, syncForm } from './forms';
import { readdir } from './listing';
import * as metadata from './metadata';
import * as names from './names';
import * as onDemand from './on-demand';
import { Stats } from './stats';

/** Grouped by how many arguments must come before the callback. */
const OPERATIONS: Record<number, Operation[]> = {
  1: [
    contents.readFile,
    contents.truncate,
    descriptors.close,
    descriptors.fdatasync,
    descriptors.fsync,
    descriptors.ftruncate,
    descriptors.open,
    descriptors.read,
    metadata.access,
    metadata.exists,
    metadata.fstat,
    metadata.lstat,
    metadata.stat,
    metadata.statfs,
    names.mkdir,
    names.mkdtemp,
    names.readlink,
    names.realpath,
    names.rm,
    names.rmdir,
    names.unlink,
    onDemand.glob,
    onDemand.opendir,
    readdir,
  ],
  2: [
    contents.appendFile,
    contents.copyFile,
    contents.writeFile,
    descriptors.readv,
    descriptors.write,
    descriptors.writev,
    metadata.chmod,
    metadata.fchmod,
    names.link,
    names.rename,
    names.symlink,
    onDemand.cp,
  ],
  3: [metadata.chown, metadata.fchown, metadata.futimes, metadata.lchown, metadata.lutimes, metadata.utimes],
};

const forms: Record<string, (...args: unknown[]) => unknown> = {};
for (const [required, operations] of Object.entries(OPERATIONS)) {
  for (const operation of operations) {
    forms[operation.name] = callbackForm(operation, Number(required));
    forms[`${operation.name}Sync`] = syncForm(operation);
  }
}
Object.assign(originals, forms);
Object.assign(forms.realpath, { native: callbackForm(names.system.realpath, 1) });
Object.assign(forms.realpathSync, { native: syncForm(names.system.realpath) });

for (const [name, value] of Object.entries(descriptors.RESULT_NAMES)) {
  Object.defineProperty(forms[name], kResultNames, { value });
}

function throwIfFailed(error: unknown): void {
  if (error) throw error;
}

function close(fd: unknown, callback: unknown = throwIfFailed): void {
  forms.close(fd, callback);
}

function exists(path: unknown, callback: unknown): void {
  checkFunction(callback, 'cb');
  metadata.exists((_error, found) => callback(found), path);
}

Object.defineProperty(exists, Symbol.for('nodejs.util.promisify.custom'), {
  value: { exists: (path: unknown) => new Promise((resolve) => exists(path, resolve)) }.exists,
});

const members = {
  ...forms,
  close,
  exists,
  // Linux has no modes on symbolic links.
  lchmod: undefined,
  lchmodSync: undefined,
  mkdtempDisposableSync: syncForm(names.mkdtempDisposable),
  ...onDemand.functions,
  Dirent,
  Stats,
  _toUnixTimestamp: metadata.toSeconds,
};

defineLazyValue(members, 'Dir', onDemand.loadDir);
for (const [name, load] of Object.entries(onDemand.classes)) defineLazy(members, name, load);
Object.defineProperties(members, {
  constants: { value: constants, enumerable: true },
  promises: { get: () => require(import('./promises/public')).promises, enumerable: true, configurable: true },
});

export const fs = members as unknown as typeof import('node:fs');
