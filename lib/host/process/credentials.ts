// The users and groups that the process acts as.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { errnoError, type SystemError, systemErrors } from '../../core/errors/system';
import { checkArray, checkUint32 } from '../../core/errors/validate';
import { checkMainThread } from '../../core/process/thread';
import * as native from '../../native/credentials';
import { ERR_UNKNOWN_CREDENTIAL } from './errors';

export const { getuid, geteuid, getgid, getegid, getgroups } = native;

type Kind = 'User' | 'Group';

function checkId(id: unknown, name: string): asserts id is number | string {
  if (typeof id === 'number') checkUint32(id, name);
  else if (typeof id !== 'string') throw ERR_INVALID_ARG_TYPE(name, ['number', 'string'], id);
}

function toNumber(kind: Kind, id: unknown, name: string): number {
  checkId(id, name);
  if (typeof id === 'number') return id;
  const found = kind === 'User' ? native.findUser(id) : native.findGroup(id);
  if (found === undefined) throw ERR_UNKNOWN_CREDENTIAL(kind, id);
  return found;
}

function failure(status: number, syscall: string): SystemError {
  const error = errnoError(status, syscall);
  const description = systemErrors().get(status)?.[1] ?? '';
  error.message = `${error.code}, ${description.charAt(0).toUpperCase()}${description.slice(1)}`;
  return error;
}

function change(syscall: string, call: () => number): void {
  checkMainThread(`process.${syscall}()`);
  const status = call();
  if (status < 0) throw failure(status, syscall);
}

export const setuid = (id: unknown) => change('setuid', () => native.setuid(toNumber('User', id, 'id')));
export const seteuid = (id: unknown) => change('seteuid', () => native.seteuid(toNumber('User', id, 'id')));
export const setgid = (id: unknown) => change('setgid', () => native.setgid(toNumber('Group', id, 'id')));
export const setegid = (id: unknown) => change('setegid', () => native.setegid(toNumber('Group', id, 'id')));

export function setgroups(groups: unknown): void {
  change('setgroups', () => {
    checkArray(groups, 'groups');
    return native.setgroups(Array.from(groups, (id, i) => toNumber('Group', id, `groups[${i}]`)));
  });
}

export function initgroups(user: unknown, extraGroup: unknown): void {
  change('initgroups', () => {
    checkId(user, 'user');
    const group = toNumber('Group', extraGroup, 'extraGroup');
    const name = typeof user === 'string' ? user : native.userName(user);
    if (name === undefined) throw ERR_UNKNOWN_CREDENTIAL('User', user);
    return native.initgroups(name, group);
  });
}
