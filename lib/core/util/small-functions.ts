// The functions of node:util that are too small for a file each.

import { markHandled } from '../../native/introspect';
import { ERR_INVALID_ARG_TYPE } from '../errors/common';
import { checkString } from '../errors/validate';
import { isPromise } from './types';

type Constructor = { prototype?: object } | null | undefined;

export function inherits(ctor: Constructor, superCtor: Constructor): void {
  if (ctor === undefined || ctor === null) throw ERR_INVALID_ARG_TYPE('ctor', 'Function', ctor);
  if (superCtor === undefined || superCtor === null) throw ERR_INVALID_ARG_TYPE('superCtor', 'Function', superCtor);
  const parent = superCtor.prototype;
  if (parent === undefined) throw ERR_INVALID_ARG_TYPE('superCtor.prototype', 'Object', parent);
  Object.defineProperty(ctor, 'super_', { value: superCtor, writable: true, configurable: true });
  Object.setPrototypeOf(ctor.prototype, parent);
}

export function markPromiseAsHandled(promise: unknown): void {
  if (!isPromise(promise)) throw ERR_INVALID_ARG_TYPE('promise', 'Promise', promise);
  markHandled(promise);
}

export function parseEnv(content: unknown): Record<string, string> {
  checkString(content, 'content');
  const { parse } = require(import('../../native/env-file'));
  return Object.setPrototypeOf(
    Object.fromEntries(parse(content).sort(([a], [b]) => (a < b ? -1 : Number(a > b)))),
    null,
  );
}

export function extend(target: object, source: unknown): object {
  if (typeof source !== 'object' || source === null) return target;
  return Object.assign(target, Object.fromEntries(Object.entries(source)));
}
