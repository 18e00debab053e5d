// Changing the state of the whole process.

import type { PathLike } from 'node:fs';
import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkArray, checkObject, checkString, checkUint32 } from '../../core/errors/validate';
import { resolve } from '../../core/path/posix';
import { checkMainThread, thread } from '../../core/process/thread';
import * as native from '../../native/process';
import { reportLoad } from '../../native/resolver';
import { settleStdio } from './stdio';

let knownDirectory: string | undefined;

export function cwd(): string {
  // The main thread changes it without telling the others.
  if (knownDirectory === undefined || !thread.isMain) knownDirectory = native.workingDirectory();
  return knownDirectory;
}

export function chdir(directory: unknown): void {
  checkMainThread('process.chdir()');
  checkString(directory, 'directory');
  native.changeDirectory(directory);
  knownDirectory = undefined;
}

export function umask(given?: unknown): number {
  if (given === undefined) return native.fileModeMask();
  checkMainThread('Setting process.umask()');
  if (typeof given === 'string' && !/^[0-7]+$/.test(given)) {
    throw ERR_INVALID_ARG_VALUE('mask', given, 'must be a 32-bit unsigned integer or an octal string');
  }
  const mask = typeof given === 'string' ? Number.parseInt(given, 8) : given;
  checkUint32(mask, 'mask');
  return native.setFileModeMask(mask);
}

export const abort = (): never => {
  checkMainThread('process.abort()');
  native.abort();
};

const isPlainText = (value: unknown) => typeof value === 'string' && !value.includes('\0');

export function execve(execPath: unknown, args: unknown = [], env: unknown = process.env): never {
  checkMainThread('Calling process.execve');
  checkString(execPath, 'execPath');
  checkArray(args, 'args');
  for (const [i, arg] of args.entries()) {
    if (!isPlainText(arg)) throw ERR_INVALID_ARG_VALUE(`args[${i}]`, arg, 'must be a string without null bytes');
  }
  checkObject(env, 'env');
  const variables = Object.entries(env);
  if (!variables.flat().every(isPlainText)) {
    throw ERR_INVALID_ARG_VALUE('env', env, 'must be an object with string keys and values without null bytes');
  }
  settleStdio();
  native.replaceProcess(
    execPath,
    args as string[],
    variables.map((pair) => pair.join('=')),
  );
}

export function loadEnvFile(path: unknown = undefined): void {
  const { parse } = require(import('../../native/env-file'));
  const { pathText, toPath } = require(import('../../io/fs/arguments'));
  const file = toPath(path ?? '.env');
  reportLoad(resolve(pathText(file)));
  const text = require(import('../../io/fs/public')).fs.readFileSync(file as PathLike, 'utf8');
  for (const [name, value] of new Map(parse(text))) if (!Object.hasOwn(process.env, name)) process.env[name] = value;
}
