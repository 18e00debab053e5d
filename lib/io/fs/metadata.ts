// Operations on what a file system knows about a file.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import type { CodedError } from '../../core/errors/define';
import { checkInteger } from '../../core/errors/validate';
import { deprecate } from '../../core/util/deprecate';
import { isDate } from '../../core/util/types';
import type { Path } from '../../native/fs';
import * as blocking from '../../native/fs';
import { abortable } from './abort';
import { toFd, toMode, toModeBits, toPath } from './arguments';
import { type Form, immediately, type Outcome, perform, SYNC, shaped } from './forms';
import { type AnyStats, recordedStatFs, recordedStats } from './stats';

export type StatOptions = { bigint?: unknown; throwIfNoEntry?: unknown; signal?: AbortSignal } | null;

const numberStats = (found: unknown) => (found ? recordedStats(false) : undefined);
const bigIntStats = (found: unknown) => (found ? recordedStats(true) : undefined);

const statsShape = (options?: StatOptions) => (options?.bigint === true ? bigIntStats : numberStats);

function statsFrom(
  form: Form,
  options: StatOptions | undefined,
  start: (form: Form) => unknown,
): Outcome<AnyStats | undefined> {
  const shape = statsShape(options);
  if (options?.signal === undefined) return shaped(form, start, shape);
  return abortable(form, options.signal, (form) => shaped(form, start, shape));
}

export function stat(form: Form, path: unknown, options?: StatOptions) {
  const file = toPath(path);
  const mayBeMissing = options?.throwIfNoEntry === false;
  // With fewer calls on the stack, an error is made and thrown sooner.
  if (form === SYNC) return statsShape(options)(blocking.stat(file, mayBeMissing));
  return statsFrom(form, options, (form) => perform(form, 'stat', file, mayBeMissing));
}

export function lstat(form: Form, path: unknown, options?: StatOptions) {
  const file = toPath(path);
  const mayBeMissing = options?.throwIfNoEntry === false;
  if (form === SYNC) return statsShape(options)(blocking.lstat(file, mayBeMissing));
  return statsFrom(form, options, (form) => perform(form, 'lstat', file, mayBeMissing));
}

export function fstat(form: Form, fd: unknown, options?: StatOptions) {
  const file = toFd(fd);
  return statsFrom(form, options, (form) => perform(form, 'fstat', file)) as Outcome<AnyStats>;
}

export function statfs(form: Form, path: unknown, options?: StatOptions) {
  const file = toPath(path);
  return shaped(
    form,
    (form) => perform(form, 'statfs', file),
    () => recordedStatFs(options?.bigint === true),
  );
}

const warnOfBadType = deprecate(() => {}, 'Passing invalid argument types to fs.existsSync is deprecated', 'DEP0187');

/** A bad path is one that does not exist. */
export function exists(form: Form, path: unknown) {
  let file: Path;
  try {
    file = toPath(path);
  } catch (error) {
    if (form === SYNC && (error as CodedError).code === 'ERR_INVALID_ARG_TYPE') warnOfBadType();
    return immediately(form, false);
  }
  return perform(form, 'exists', file);
}

export function access(form: Form, path: unknown, mode?: unknown) {
  return perform(form, 'access', toPath(path), toModeBits(mode));
}

export function chmod(form: Form, path: unknown, mode: unknown) {
  return perform(form, 'chmod', toPath(path), toMode(mode));
}

export function fchmod(form: Form, fd: unknown, mode: unknown) {
  const bits = toMode(mode);
  return perform(form, 'fchmod', toFd(fd), bits);
}

function toId(value: unknown, name: string): number {
  checkInteger(value, name, -1, 2 ** 32 - 1);
  return value;
}

export function chown(form: Form, path: unknown, uid: unknown, gid: unknown) {
  return perform(form, 'chown', toPath(path), toId(uid, 'uid'), toId(gid, 'gid'));
}

export function lchown(form: Form, path: unknown, uid: unknown, gid: unknown) {
  return perform(form, 'lchown', toPath(path), toId(uid, 'uid'), toId(gid, 'gid'));
}

export function fchown(form: Form, fd: unknown, uid: unknown, gid: unknown) {
  return perform(form, 'fchown', toFd(fd), toId(uid, 'uid'), toId(gid, 'gid'));
}

/** A negative number means now. */
export function toSeconds(time: unknown, name = 'time'): number {
  if (typeof time === 'string' && !Number.isNaN(Number(time))) return Number(time);
  if (typeof time === 'number' && Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (isDate(time)) return time.getTime() / 1000;
  throw ERR_INVALID_ARG_TYPE(name, ['Date', 'Time in seconds'], time);
}

export function utimes(form: Form, path: unknown, atime: unknown, mtime: unknown) {
  return perform(form, 'utimes', toPath(path), toSeconds(atime), toSeconds(mtime));
}

export function lutimes(form: Form, path: unknown, atime: unknown, mtime: unknown) {
  return perform(form, 'lutimes', toPath(path), toSeconds(atime), toSeconds(mtime));
}

export function futimes(form: Form, fd: unknown, atime: unknown, mtime: unknown) {
  return perform(form, 'futimes', toFd(fd), toSeconds(atime, 'atime'), toSeconds(mtime, 'mtime'));
}
