import { ERR_INVALID_ARG_TYPE } from '../internal/errors/common';
import { defineLazy } from '../internal/lazy';
import { missing } from '../internal/missing';
import { debuglog } from '../internal/util/debuglog';
import { deprecate } from '../internal/util/deprecate';
import { format, formatWithOptions, inspect } from '../internal/util/inspect';
import { promisify } from '../internal/util/promisify';
import { stripVTControlCharacters } from '../internal/util/string-width';
import { checkString } from '../internal/validate';
import { markHandled } from '../native/introspect';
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
  const { parse } = require('../native/env-file') as { parse(text: string): [string, string][] };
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
  transferableAbortController: () => require('../internal/messaging/abort').transferableAbortController(),
  transferableAbortSignal: (signal: unknown) => require('../internal/messaging/abort').transferableAbortSignal(signal),
};

const LAZY_EXPORTS = {
  '../internal/util/aborted': ['aborted'],
  '../internal/util/call-sites': ['getCallSites'],
  '../internal/util/callbackify': ['callbackify'],
  '../internal/util/deep-equal': ['isDeepStrictEqual'],
  '../internal/util/diff': ['diff'],
  '../internal/util/mime': ['MIMEParams', 'MIMEType'],
  '../internal/util/parse-args': ['parseArgs'],
  '../internal/util/style-text': ['styleText'],
  '../internal/util/system-errors': [
    '_errnoException',
    '_exceptionWithHostPort',
    'convertProcessSignalToExitCode',
    'getSystemErrorMap',
    'getSystemErrorMessage',
    'getSystemErrorName',
  ],
  '../web/encoding': ['TextDecoder', 'TextEncoder'],
};
for (const [specifier, names] of Object.entries(LAZY_EXPORTS)) {
  for (const name of names) defineLazy(util, name, () => require(specifier)[name]);
}

export default util;
