import { ERR_METHOD_NOT_IMPLEMENTED } from '../../internal/errors/common';
import { constants } from '../../internal/fs/constants';
import * as contents from '../../internal/fs/contents';
import { type Operation, promiseForm } from '../../internal/fs/forms';
import { readdir } from '../../internal/fs/listing';
import * as metadata from '../../internal/fs/metadata';
import * as names from '../../internal/fs/names';
import { cp, iterators, opendir } from '../../internal/fs/on-demand';
import { acceptingHandle, open } from '../../internal/fs/promises/handle';
import { appendFile, writeFile } from '../../internal/fs/promises/write-file';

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

export default {
  ...Object.fromEntries(OPERATIONS.map((operation) => [operation.name, promiseForm(operation)])),
  appendFile: acceptingHandle(appendFile),
  readFile: acceptingHandle(contents.readFile),
  writeFile: acceptingHandle(writeFile),
  ...iterators,
  constants,
} as unknown as typeof import('node:fs/promises');
