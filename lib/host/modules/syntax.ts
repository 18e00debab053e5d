// Tells CommonJS from ES modules where no extension or package.json does.

import type { AnyFunction } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import * as cache from '../../native/compile-cache';
import { compile } from '../../native/es-module';
import { pathToUrl, scopeFile } from '../../native/resolver';
import { pathOrUrl } from './resolving';
import { withSourceMap } from './source-maps/registry';

const typescript = lazy(() => require(import('./typescript')));

// How V8 refuses what only a module may contain.
const MODULE_ONLY = new Set([
  'Cannot use import statement outside a module',
  "Unexpected token 'export'",
  "Cannot use 'import.meta' outside a module",
]);

export interface Code {
  source: string;
  format: string | null | undefined;
}

/** TypeScript becomes JavaScript of the same format, or of none if only its syntax can tell. The rest stays. */
export function withoutTypes(code: Code, name: string): Code {
  const { source, format } = code;
  if (!format?.endsWith('typescript')) return code;
  return { source: typescript().stripTypes(source, pathOrUrl(name)), format: /^(\w+)-/.exec(format)?.[1] };
}

export function compileCommonJs(source: string, filename: string): AnyFunction {
  return withSourceMap(cache.compileCommonJs(source, { name: filename }), filename, source);
}

export function isAboutModuleSyntax(error: unknown): boolean {
  return error instanceof SyntaxError && MODULE_ONLY.has(error.message);
}

export function compilesAsModule(source: string): boolean {
  try {
    compile(source, { name: '' }, () => {});
    return true;
  } catch {
    return false;
  }
}

/** Whether `source`, which failed to compile as a script with `error`, is meant as a module. */
export function isMeantAsModule(source: string, error: unknown): boolean {
  // It may use top-level await, or declare a name such as `require`.
  return isAboutModuleSyntax(error) || compilesAsModule(source);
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

const warnedPackages = new Set<string>();

/** For a file that turned out to be an ES module. Only its own author can be asked to say so. */
export function warnOfMissingType(path: string): void {
  const manifest = path.includes('/node_modules/') ? undefined : scopeFile(path);
  if (!manifest || warnedPackages.has(manifest)) return;
  warnedPackages.add(manifest);
  process.emitWarning(
    `Module type of ${pathToUrl(path)} is not specified and it doesn't parse as CommonJS.\n` +
      'Reparsing as ES module because module syntax was detected. This incurs a performance overhead.\n' +
      `To eliminate this warning, add "type": "module" to ${manifest}.`,
    { code: 'MODULE_TYPELESS_PACKAGE_JSON' },
  );
}

export function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    (error as Error).message = `${name}: ${(error as Error).message}`;
    throw error;
  }
}
