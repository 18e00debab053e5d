import { missing } from '../../core/errors/missing';
import { defineLazyClasses, defineLazyFunctions } from '../../core/library/lazy';
import { debuglog } from '../../core/util/debuglog';
import { deprecate } from '../../core/util/deprecate';
import { format, formatWithOptions, inspect } from '../../core/util/inspect';
import { promisify } from '../../core/util/promisify';
import { extend, inherits, markPromiseAsHandled, parseEnv } from '../../core/util/small-functions';
import { stripVTControlCharacters } from '../../core/util/string-width';
import types from './util/types';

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
  ...missing('util', 'setTraceSigInt'),
  transferableAbortController: () => require(import('../../core/messaging/abort')).transferableAbortController(),
  transferableAbortSignal: (signal: unknown) =>
    require(import('../../core/messaging/abort')).transferableAbortSignal(signal),
};

defineLazyFunctions(util, () => require(import('../../core/util/aborted')), ['aborted']);
defineLazyFunctions(util, () => require(import('../../core/util/call-sites')), ['getCallSites']);
defineLazyFunctions(util, () => require(import('../../core/async/callbackify')), ['callbackify']);
defineLazyFunctions(util, () => require(import('../../core/util/deep-equal')), ['isDeepStrictEqual']);
defineLazyFunctions(util, () => require(import('../../core/util/diff')), ['diff']);
defineLazyFunctions(util, () => require(import('../../core/events/pacing')), ['debounce', 'throttle']);
defineLazyClasses(util, () => require(import('../../core/util/mime')), ['MIMEParams', 'MIMEType']);
defineLazyFunctions(util, () => require(import('../../core/util/parse-args')), ['parseArgs']);
defineLazyFunctions(util, () => require(import('../../core/util/style-text')), ['styleText']);
defineLazyFunctions(util, () => require(import('../../core/util/system-errors')), [
  '_errnoException',
  '_exceptionWithHostPort',
  'getSystemErrorMap',
  'getSystemErrorMessage',
  'getSystemErrorName',
]);
defineLazyClasses(util, () => require(import('../../core/text/encoding')), ['TextDecoder', 'TextEncoder']);
defineLazyFunctions(util, () => require(import('../../io/os/signals')), ['convertProcessSignalToExitCode']);

export default util;
