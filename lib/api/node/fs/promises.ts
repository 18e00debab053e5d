import { ERR_METHOD_NOT_IMPLEMENTED } from '../../../core/errors/common';
import { constants } from '../../../io/fs/constants';
import * as contents from '../../../io/fs/contents';
import { type Operation, promiseForm } from '../../../io/fs/forms';
import { readdir } from '../../../io/fs/listing';
import * as metadata from '../../../io/fs/metadata';
import * as names from '../../../io/fs/names';
import { cp, iterators, opendir } from '../../../io/fs/on-demand';
import { acceptingHandle, open } from '../../../io/fs/promises/handle';
import { appendFile, writeFile } from '../../../io/fs/promises/write-file';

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
