import { FastBuffer } from '../../core/buffer/buffer';
import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkArray, checkBoolean, checkObject, checkString, checkStringArray } from '../../core/errors/validate';
import * as native from '../../native/script';
import { checkContext, contextForOneRun } from './context';
import { type Options, readOrigin, readRunOptions, runWithin } from './options';

const withFilename = (options: unknown) => (typeof options === 'string' ? { filename: options } : options);

/** The properties that tell of code caches and source maps. */
function report({ cacheRejected, sourceMapUrl }: native.Compiled<unknown>, cache: ArrayBuffer | undefined): object {
  return {
    ...(cacheRejected !== undefined && { cachedDataRejected: cacheRejected }),
    ...(cache && { cachedData: new FastBuffer(cache), cachedDataProduced: cache.byteLength > 0 }),
    ...(sourceMapUrl !== undefined && { sourceMapURL: sourceMapUrl }),
  };
}

export class Script {
  readonly #handle: native.ScriptHandle;

  constructor(code: unknown, given: unknown = {}) {
    const source = `${code}`;
    const options = withFilename(given);
    checkObject(options, 'options');
    const { filename = 'evalmachine.<anonymous>', produceCachedData = false } = options as Options;
    checkString(filename, 'options.filename');
    checkBoolean(produceCachedData, 'options.produceCachedData');
    const compiled = native.compileScript(
      source,
      readOrigin(filename, options as Options, () => this),
    );
    this.#handle = compiled.value;
    const cache = produceCachedData ? native.scriptCache(compiled.value) : undefined;
    Object.assign(this, { sourceMapURL: undefined }, report(compiled, cache));
  }

  createCachedData(): Buffer {
    return new FastBuffer(native.scriptCache(this.#handle));
  }

  runInThisContext(options?: unknown): unknown {
    return runWithin(readRunOptions(options), native.runScript.bind(undefined, this.#handle, undefined));
  }

  runInContext(contextifiedObject: unknown, options?: unknown): unknown {
    checkContext(contextifiedObject);
    return runWithin(readRunOptions(options), native.runScript.bind(undefined, this.#handle, contextifiedObject));
  }

  runInNewContext(contextObject?: unknown, options?: unknown): unknown {
    return this.runInContext(contextForOneRun(contextObject, options), options);
  }
}

export function createScript(code: unknown, options?: unknown): Script {
  return new Script(code, options);
}

export function runInThisContext(code: unknown, options?: unknown): unknown {
  return new Script(code, options).runInThisContext(withFilename(options));
}

export function runInContext(code: unknown, contextifiedObject: unknown, given?: unknown): unknown {
  checkContext(contextifiedObject);
  const options = { ...(withFilename(given) as Options) };
  return new Script(code, options).runInContext(contextifiedObject, options);
}

export function runInNewContext(code: unknown, contextObject?: unknown, given?: unknown): unknown {
  const options = { ...(withFilename(given) as Options) };
  return runInContext(code, contextForOneRun(contextObject, options), options);
}

export function compileFunction(code: unknown, params: unknown = [], options: unknown = {}): unknown {
  checkString(code, 'code');
  checkStringArray(params, 'params');
  checkObject(options, 'options');
  const { filename = '', produceCachedData = false, parsingContext, contextExtensions = [] } = options as Options;
  checkString(filename, 'options.filename');
  checkBoolean(produceCachedData, 'options.produceCachedData');
  if (
    parsingContext !== undefined &&
    !(Object(parsingContext) === parsingContext && native.isContext(parsingContext as object))
  ) {
    throw ERR_INVALID_ARG_TYPE('options.parsingContext', 'Context', parsingContext);
  }
  checkArray(contextExtensions, 'options.contextExtensions');
  for (const [index, scope] of contextExtensions.entries()) checkObject(scope, `options.contextExtensions[${index}]`);

  const origin = {
    ...readOrigin(filename, options as Options, () => compiled.value),
    context: parsingContext as native.Context,
  };
  const compiled: native.Compiled<object> = native.compileFunction(
    code,
    origin,
    params,
    contextExtensions as object[],
    produceCachedData,
  );
  return Object.assign(compiled.value, report(compiled, compiled.cache));
}
