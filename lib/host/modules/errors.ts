import { defineError } from '../../core/errors/define';
import { describeType, inspectValue } from '../../core/errors/describe';

const asGiven = (message: string) => message;

export const ERR_UNKNOWN_BUILTIN_MODULE = defineError(
  'ERR_UNKNOWN_BUILTIN_MODULE',
  Error,
  (name: string) => `No such built-in module: ${name}`,
);
export const ERR_UNKNOWN_FILE_EXTENSION = defineError(
  'ERR_UNKNOWN_FILE_EXTENSION',
  TypeError,
  (extension: string, path: string) => `Unknown file extension "${extension}" for ${path}`,
);
export const ERR_UNKNOWN_MODULE_FORMAT = defineError(
  'ERR_UNKNOWN_MODULE_FORMAT',
  RangeError,
  (format: unknown, url: string) => `Unknown module format: ${format} for URL ${url}`,
);
export const ERR_UNSUPPORTED_ESM_URL_SCHEME = defineError(
  'ERR_UNSUPPORTED_ESM_URL_SCHEME',
  Error,
  (scheme: string) =>
    `Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. Received protocol '${scheme}'`,
);
export const ERR_INPUT_TYPE_NOT_ALLOWED = defineError(
  'ERR_INPUT_TYPE_NOT_ALLOWED',
  Error,
  '--input-type can only be used with string input via --eval, --print, or STDIN',
);
export const ERR_EVAL_ESM_CANNOT_PRINT = defineError(
  'ERR_EVAL_ESM_CANNOT_PRINT',
  Error,
  '--print cannot be used with ESM input',
);

export const ERR_IMPORT_ATTRIBUTE_MISSING = defineError(
  'ERR_IMPORT_ATTRIBUTE_MISSING',
  TypeError,
  (url: string, type: string) => `Module "${url}" needs an import attribute of "type: ${type}"`,
);
export const ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE = defineError(
  'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE',
  TypeError,
  (url: string, type: string) => `Module "${url}" is not of type "${type}"`,
);
export const ERR_IMPORT_ATTRIBUTE_UNSUPPORTED = defineError(
  'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED',
  TypeError,
  (name: string, value: unknown) => `Import attribute "${name}" with value "${value}" is not supported`,
);
export const ERR_SOURCE_PHASE_NOT_DEFINED = defineError(
  'ERR_SOURCE_PHASE_NOT_DEFINED',
  SyntaxError,
  (url: string) => `Source phase import object is not defined for module '${url}'`,
);

export const ERR_INVALID_TYPESCRIPT_SYNTAX = defineError('ERR_INVALID_TYPESCRIPT_SYNTAX', SyntaxError, asGiven);
export const ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX = defineError('ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX', SyntaxError, asGiven);
export const ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING = defineError(
  'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING',
  Error,
  (name: string) => `Stripping types is currently unsupported for files under node_modules, for "${name}"`,
);
export const ERR_WEBASSEMBLY_NOT_SUPPORTED = defineError(
  'ERR_WEBASSEMBLY_NOT_SUPPORTED',
  Error,
  (feature: string) => `WebAssembly is not supported in this environment, but is required for ${feature}`,
);

export const ERR_REQUIRE_ESM = defineError('ERR_REQUIRE_ESM', Error, asGiven);
export const ERR_REQUIRE_CYCLE_MODULE = defineError(
  'ERR_REQUIRE_CYCLE_MODULE',
  Error,
  (attempt: string, from: string | undefined) => `Cannot ${attempt} in a cycle.${from ? ` (from ${from})` : ''}`,
);
export const ERR_REQUIRE_ASYNC_MODULE = defineError(
  'ERR_REQUIRE_ASYNC_MODULE',
  Error,
  (filename: string, from: string | undefined) =>
    'require() cannot be used on an ESM graph with top-level await. Use import() instead.' +
    `${from ? `\n  From ${from} ` : ''}\n  Requiring ${filename} `,
);

export const ERR_INVALID_RETURN_PROPERTY_VALUE = defineError(
  'ERR_INVALID_RETURN_PROPERTY_VALUE',
  TypeError,
  (expected: string, hook: string, property: string, value: unknown) =>
    `Expected ${expected} to be returned for the "${property}" from the "${hook}" hook but got ${
      typeof value === 'string' ? inspectValue(value) : describeType(value)
    }.`,
);

export const ERR_LOADER_CHAIN_INCOMPLETE = defineError(
  'ERR_LOADER_CHAIN_INCOMPLETE',
  Error,
  (hook: string) =>
    `"${hook}" did not call the next hook in its chain and did not explicitly signal a short circuit. ` +
    "If this is intentional, include `shortCircuit: true` in the hook's return.",
);
export const ERR_LOADER_THREAD_ENDED = defineError(
  'ERR_LOADER_THREAD_ENDED',
  Error,
  'The thread of a module.register() hook has ended: it failed to start, or ran out of memory',
);

export const ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING = defineError(
  'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING',
  TypeError,
  'A dynamic import callback was not specified.',
);
export const ERR_PROTO_ACCESS = defineError(
  'ERR_PROTO_ACCESS',
  Error,
  'The `Object.prototype.__proto__` accessor has been disabled',
);

export const ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED = defineError(
  'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED',
  Error,
  'Async loader request never settled',
);
