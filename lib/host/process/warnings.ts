// process.emitWarning(), and the listener that prints warnings.

import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { type AnyFunction, checkString } from '../../core/errors/validate';
import { optionEnabled, optionValue, optionValues, wantsPendingDeprecations } from '../../core/library/options';
import { nextTick } from '../../core/loop/ticks';
import { processEvents } from '../../core/process/emitter';

type Warning = Error & { code?: unknown; detail?: unknown };
interface Options {
  type?: unknown;
  code?: unknown;
  detail?: unknown;
  ctor?: unknown;
}

// Each sets the property of `process` that it is listed under, which a script may change.
const SWITCHES = {
  throwDeprecation: '--throw-deprecation',
  traceDeprecation: '--trace-deprecation',
  traceProcessWarnings: '--trace-warnings',
};

function optionsFrom(type: unknown, code: unknown, ctor: unknown): Options {
  if (typeof type === 'function') return { ctor: type };
  if (typeof type !== 'object' || type === null || Array.isArray(type)) {
    return typeof code === 'function' ? { type, ctor: code } : { type, code, ctor };
  }
  const given: Options = type;
  return { type: given.type || undefined, code: given.code, detail: given.detail, ctor: given.ctor };
}

export function emitWarning(given: unknown, typeOrOptions?: unknown, givenCode?: unknown, givenCtor?: unknown): void {
  const { type, code, detail, ctor } = optionsFrom(typeOrOptions, givenCode, givenCtor);
  if (type !== undefined) checkString(type, 'type');
  if (code !== undefined) checkString(code, 'code');
  let warning: Warning;
  if (given instanceof Error) {
    warning = given;
  } else if (typeof given === 'string') {
    warning = new Error(given);
    warning.name = type || 'Warning';
    if (code !== undefined) warning.code = code;
    if (typeof detail === 'string') warning.detail = detail;
    Error.captureStackTrace(warning, typeof ctor === 'function' ? (ctor as AnyFunction) : emitWarning);
  } else {
    throw ERR_INVALID_ARG_TYPE('warning', ['Error', 'string'], given);
  }

  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  const isFatal = isDeprecation && process.throwDeprecation;
  nextTick(() => {
    if (isFatal) throw warning;
    processEvents.emit('warning', warning);
  });
}

/** What the user typed to run gyre. */
export function runtimeName(): string {
  return process.argv0.slice(process.argv0.lastIndexOf('/') + 1);
}

function print(text: string): void {
  const file = optionValue('--redirect-warnings') ?? process.env.NODE_REDIRECT_WARNINGS;
  if (file) {
    try {
      require(import('../../io/fs/public')).fs.appendFileSync(file, `${text}\n`);
      return;
    } catch {
      // A warning that cannot go to its file goes to stderr.
    }
  }
  require(import('../console/global')).console.error(text);
}

let hintShown = false;

function onWarning(warning: unknown): void {
  if (!(warning instanceof Error)) return;
  const { name, code, detail, stack } = warning as Warning;
  const isDeprecation = name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  if (optionValues('--disable-warning').some((disabled) => disabled === name || disabled === code)) return;

  const traced = process.traceProcessWarnings || (isDeprecation && process.traceDeprecation);
  const summary = typeof warning.toString === 'function' ? warning.toString : Error.prototype.toString;
  let text = `(node:${process.pid}) ${code ? `[${code}] ` : ''}${traced && stack ? stack : summary.call(warning)}`;
  if (typeof detail === 'string') text += `\n${detail}`;
  if (!traced && !hintShown) {
    hintShown = true;
    const flag = isDeprecation ? SWITCHES.traceDeprecation : SWITCHES.traceProcessWarnings;
    text += `\n(Use \`${runtimeName()} ${flag} ...\` to show where the warning was created)`;
  }
  print(text);
}

export function startWarnings(): void {
  for (const [property, flag] of Object.entries(SWITCHES))
    if (optionEnabled(flag)) Reflect.set(process, property, true);
  if (wantsPendingDeprecations()) Reflect.set(process, 'pendingDeprecation', true);
  if (!optionEnabled('--deprecation', true)) process.noDeprecation = true;
  if (optionEnabled('--warnings', process.env.NODE_NO_WARNINGS !== '1')) processEvents.on('warning', onWarning);
  else Reflect.set(process, 'noProcessWarnings', true);
}
