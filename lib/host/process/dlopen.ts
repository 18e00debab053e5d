import { makeContextsMaps } from '../../core/async/local-storage';
import { FastBuffer } from '../../core/buffer/allocate';
import { checkInteger, checkString } from '../../core/errors/validate';
import { optionEnabled } from '../../core/library/options';
import { resolve } from '../../core/path/posix';
import { dlopen as flagValues } from '../../io/os/constants';
import * as native from '../../native/addon';
import { callInScope, createScope, destroyScope, enterScope, leaveScope, shareIds } from './addon-scopes';
import { ERR_DLOPEN_DISABLED } from './errors';

const STRICT = '--force-node-api-uncaught-exceptions-policy';

function onCallbackError(error: unknown): void {
  if (optionEnabled(STRICT)) throw error;
  process.emitWarning(
    `Uncaught Node-API callback exception detected, please run node with option ${STRICT}=true to handle those exceptions properly.`,
    'DeprecationWarning',
    'DEP0168',
  );
}

const surface: native.Surface = {
  bufferPrototype: FastBuffer.prototype,
  onCallbackError,
  shareIds,
  shareContexts: makeContextsMaps,
  createScope,
  destroyScope,
  enterScope,
  leaveScope,
  callInScope,
};

export function dlopen(module: { exports: unknown }, filename: unknown, flags: unknown = flagValues.RTLD_LAZY): void {
  if (!optionEnabled('--addons', true)) throw ERR_DLOPEN_DISABLED();
  checkString(filename, 'filename');
  checkInteger(flags, 'flags');
  const given = module.exports;
  if (given === undefined || given === null) throw new TypeError('Cannot convert undefined or null to object');
  const mustBeContextAware = optionEnabled('--force-context-aware');
  const exports = native.load(resolve(filename), flags, mustBeContextAware, Object(module), Object(given), surface);
  if (exports !== given) module.exports = exports;
}
