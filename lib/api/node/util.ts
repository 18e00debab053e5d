import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { missing } from '../../core/errors/missing';
import { checkString } from '../../core/errors/validate';
import { defineLazyExports } from '../../core/library/lazy';
import { debuglog } from '../../core/util/debuglog';
import { deprecate } from '../../core/util/deprecate';
import { format, formatWithOptions, inspect } from '../../core/util/inspect';
import { promisify } from '../../core/util/promisify';
import { stripVTControlCharacters } from '../../core/util/string-width';
import { markHandled } from '../../native/introspect';
import types from './util/types';

type Constructor = { prototype?: object } | null | undefined;

function inherits(ctor: Constructor, superCtor: Constructor): void {
  if (ctor === undefined || ctor === null) throw ERR_INVALID_ARG_TYPE('ctor', 'Function', ctor);
  if (superCtor === undefined || superCtor === null) throw ERR_INVALID_ARG_TYPE('superCtor', 'Function', superCtor);
  const parent = superCtor.prototype;
  if (parent === undefined) throw ERR_INVALID_ARG_TYPE('superCtor.prototype', 'Object', parent);
  Object.defineProperty(ctor, 'super_', { value: superCtor, writable: true, configurable: true });
  Object.setPrototypeOf(ctor.prototype, parent);
}

function markPromiseAsHandled(promise: unknown): void {
  if (!types.isPromise(promise)) throw ERR_INVALID_ARG_TYPE('promise', 'Promise', promise);
  markHandled(promise);
}

function parseEnv(content: unknown): Record<string, string> {
  checkString(content, 'content');
  const { parse } = require(import('../../native/env-file'));
  return Object.setPrototypeOf(
    Object.fromEntries(parse(content).sort(([a], [b]) => (a < b ? -1 : Number(a > b)))),
    null,
  );
}

function extend(target: object, source: unknown): object {
  if (typeof source !== 'object' || source === null) return target;
  return Object.assign(target, Object.fromEntries(Object.entries(source)));
}

const util = {
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  inherits,
  inspect,
  markPromiseAsHandled,
  parseEnv,
  promisify,
  stripVTControlCharacters,
  toUSVString: (text: unknown) => `${text}`.toWellFormed(),
  types,
  _extend: deprecate(extend, 'The `util._extend` API is deprecated. Please use Object.assign() instead.', 'DEP0060'),
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  ...missing('util', 'debounce', 'throttle', 'setTraceSigInt'),
  transferableAbortController: () => require(import('../../core/messaging/abort')).transferableAbortController(),
  transferableAbortSignal: (signal: unknown) =>
    require(import('../../core/messaging/abort')).transferableAbortSignal(signal),
};

defineLazyExports(util, () => require(import('../../core/util/aborted')), ['aborted']);
defineLazyExports(util, () => require(import('../../core/util/call-sites')), ['getCallSites']);
defineLazyExports(util, () => require(import('../../core/util/callbackify')), ['callbackify']);
defineLazyExports(util, () => require(import('../../core/util/deep-equal')), ['isDeepStrictEqual']);
defineLazyExports(util, () => require(import('../../core/util/diff')), ['diff']);
defineLazyExports(util, () => require(import('../../core/util/mime')), ['MIMEParams', 'MIMEType']);
defineLazyExports(util, () => require(import('../../core/util/parse-args')), ['parseArgs']);
defineLazyExports(util, () => require(import('../../core/util/style-text')), ['styleText']);
defineLazyExports(util, () => require(import('../../core/util/system-errors')), [
  '_errnoException',
  '_exceptionWithHostPort',
  'convertProcessSignalToExitCode',
  'getSystemErrorMap',
  'getSystemErrorMessage',
  'getSystemErrorName',
]);
defineLazyExports(util, () => require(import('../../core/text/encoding')), ['TextDecoder', 'TextEncoder']);

export default util;
