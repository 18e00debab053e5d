import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkBoolean, checkObject, checkOneOf, checkString } from '../../core/errors/validate';
import { warnExperimental } from '../../core/util/experimental';
import { nameContext } from '../../native/debuggee';
import * as native from '../../native/script';
import { importers } from '../modules/dynamic-import';
import { restrictProto } from '../modules/proto';
import { constants, type Options, toImporter } from './options';

let unnamedContexts = 0;

export function isContext(object: unknown): boolean {
  if (typeof object !== 'object' || object === null) throw ERR_INVALID_ARG_TYPE('object', 'Object', object);
  return native.isContext(object);
}

export function checkContext(object: unknown, name = 'contextifiedObject'): asserts object is object {
  if (!isContext(object)) throw ERR_INVALID_ARG_TYPE(name, 'vm.Context', object);
}

function objectPrototypeIn(context: object): object {
  const script = native.compileScript('({})', { name: '' }).value;
  return Object.getPrototypeOf(native.runScript(script, context, { breakOnSigint: false, displayErrors: false }));
}

/** `key` gives the name under which `options` has each of the settings that runInNewContext() renames. */
function makeContext(sandbox: unknown, options: unknown, key: (name: string) => string): object {
  const bare = sandbox === constants.DONT_CONTEXTIFY;
  if (!bare && isContext(sandbox)) return sandbox as object;
  checkObject(options, 'options');
  const given = options as Options;
  for (const label of [key('name'), key('origin')]) {
    if (given[label] !== undefined) checkString(given[label], `options.${label}`);
  }
  const generation = key('codeGeneration');
  const { [generation]: allowed = {}, microtaskMode, importModuleDynamically } = given;
  checkObject(allowed, `options.${generation}`);
  const { strings = true, wasm = true } = allowed as Options;
  checkBoolean(strings, `options.${generation}.strings`);
  checkBoolean(wasm, `options.${generation}.wasm`);
  checkOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  const importer =
    importModuleDynamically === undefined ? undefined : toImporter(importModuleDynamically, () => context);

  const context: object = native.makeContext(bare ? undefined : (sandbox as object), {
    allowEval: strings,
    allowWasm: wasm,
    ownMicrotasks: microtaskMode === 'afterEvaluate',
  });
  const { [key('name')]: name = `VM Context ${++unnamedContexts}`, [key('origin')]: origin = '' } = given;
  nameContext(context, `${name}`, `${origin}`);
  if (importer) importers.set(context, importer);
  restrictProto(() => objectPrototypeIn(context));
  return context;
}

export function createContext(contextObject: unknown = {}, options: unknown = {}): object {
  return makeContext(contextObject, options, (name) => name);
}

export function contextForOneRun(contextObject: unknown = {}, options: unknown = {}): object {
  return makeContext(contextObject, options, (name) => `context${name[0].toUpperCase()}${name.slice(1)}`);
}

export function measureMemory(options: unknown = {}): Promise<object> {
  warnExperimental('vm.measureMemory');
  checkObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options as Options;
  checkOneOf(mode, 'options.mode', ['summary', 'detailed']);
  checkOneOf(execution, 'options.execution', ['default', 'eager']);
  return new Promise((resolve) =>
    native.measureContexts(execution === 'eager', (own, others, shared) => {
      const estimate = (bytes: number) => ({ jsMemoryEstimate: bytes, jsMemoryRange: [bytes, bytes + shared] });
      const total = estimate(others.reduce((sum, bytes) => sum + bytes, own));
      resolve(mode === 'summary' ? { total } : { total, current: estimate(own), other: others.map(estimate) });
    }),
  );
}
