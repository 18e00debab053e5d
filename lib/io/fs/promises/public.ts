// The object that scripts get as node:fs/promises.

import { ERR_METHOD_NOT_IMPLEMENTED } from '../../../core/errors/common';
import { constants } from '../constants';
import * as contents from '../contents';
import { type Operation, promiseForm } from '../forms';
import { readdir } from '../listing';
import * as metadata from '../metadata';
import * as names from '../names';
import { cp, iterators, opendir } from '../on-demand';
import { acceptingHandle, open } from './handle';
import { appendFile, writeFile } from './write-file';

function lchmod(): never {
  throw ERR_METHOD_NOT_IMPLEMENTED('lchmod()');
}

const OPERATIONS: Operation[] = [
  contents.copyFile,
  contents.truncate,
  metadata.access,
  metadata.chmod,
  metadata.chown,
  metadata.lchown,
  metadata.lstat,
  metadata.lutimes,
  metadata.stat,
  metadata.statfs,
  metadata.utimes,
  names.link,
  names.mkdir,
  names.mkdtemp,
  names.mkdtempDisposable,
  names.readlink,
  names.rename,
  names.rm,
  names.rmdir,
  names.symlink,
  names.system.realpath,
  names.unlink,
  cp,
  lchmod,
  open,
  opendir,
  readdir,
];

export const promises = {
  ...Object.fromEntries(OPERATIONS.map((operation) => [operation.name, promiseForm(operation)])),
  appendFile: acceptingHandle(appendFile),
  readFile: acceptingHandle(contents.readFile),
  writeFile: acceptingHandle(writeFile),
  ...iterators,
  constants,
} as unknown as typeof import('node:fs/promises');
