// Tells CommonJS from ES modules where no extension or package.json does.

import { compile } from '../../native/es-module';
import { compileFunction } from '../../native/script';
import type { AnyFunction } from '../validate';

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

// How V8 refuses what only a module may contain.
const MODULE_ONLY = new Set([
  'Cannot use import statement outside a module',
  "Unexpected token 'export'",
  "Cannot use 'import.meta' outside a module",
]);

export function compileCommonJs(source: string, filename: string): AnyFunction {
  return compileFunction(source, { name: filename }, PARAMETERS, [], false).value;
}

export function isAboutModuleSyntax(error: unknown): boolean {
  return error instanceof SyntaxError && MODULE_ONLY.has(error.message);
}

/** Whether `source`, which failed to compile as a script with `error`, is meant as a module. */
export function isMeantAsModule(source: string, error: unknown): boolean {
  if (isAboutModuleSyntax(error)) return true;
  // It may use top-level await, or declare a name such as `require`.
  try {
    compile(source, { name: '' }, () => {});
    return true;
  } catch {
    return false;
  }
}

/** Returns undefined for an ES module. */
export function compileUnlessModule(source: string, filename: string): AnyFunction | undefined {
  try {
    return compileCommonJs(source, filename);
  } catch (error) {
    if (isMeantAsModule(source, error)) return undefined;
    throw error;
  }
}

export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    (error as Error).message = `${name}: ${(error as Error).message}`;
    throw error;
  }
}
