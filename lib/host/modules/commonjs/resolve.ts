// From the argument of require() to a file name.

import { ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { plainError } from '../../../core/errors/stack';
import { checkStringArray } from '../../../core/errors/validate';
import { optionEnabled } from '../../../core/library/options';
import { dirname, resolve } from '../../../core/path/posix';
import * as native from '../../../native/resolver';
import { hasBuiltinScheme, isBuiltin } from '../builtins';
import { resolveHooks } from '../hooks';
import { followsLinksByScript, pathOrUrl, realPathByScript, resolving, urlOf, workingFolder } from '../resolving';
import { settings } from '../settings';
import { Module, type Parent, parentOf, type ResolveOptions } from './module';

const RELATIVE = /^\.\.?(\/|$)/;

let globalFolders: string[] = [];

export function initPaths(): void {
  const { NODE_PATH = '', HOME } = process.env;
  globalFolders = [
    ...NODE_PATH.split(':').filter(Boolean),
    ...(HOME ? [resolve(HOME, '.node_modules'), resolve(HOME, '.node_libraries')] : []),
    resolve(process.execPath, '../../lib/node'),
  ];
  if (!optionEnabled('--global-search-paths', true)) globalFolders = [];
  Module.globalPaths = [...globalFolders];
}

const absolute = (path: string) => (path.startsWith('/') ? path : resolve(workingFolder(), path));

export function nodeModulePaths(folder: string): string[] {
  return native.nodeModulesFolders(resolve(absolute(folder)));
}

export function resolveLookupPaths(request: string, parent?: Parent): string[] | null {
  if (isBuiltin(request)) return null;
  if (RELATIVE.test(request)) return [parent?.id && parent.filename ? dirname(parent.filename) : '.'];
  return [...(parent?.paths ?? []), ...globalFolders];
}

export function findPath(
  request: string,
  paths: string[] | null,
  isMain = false,
  conditions: Iterable<string> = settings().requireConditions,
): string | false {
  const folders = request.startsWith('/') ? [] : (paths ?? []).map(absolute);
  const { keepLinks, keepMainLink, requireConditions } = settings();
  const key = conditions === requireConditions && !isMain ? `${request}\0${folders.join('\0')}` : undefined;
  const known = key && Module._pathCache[key];
  if (known) return known;

  const extensions = Object.keys(Module._extensions);
  const keepsLinks = isMain ? keepMainLink : keepLinks;
  const byScript = !keepsLinks && followsLinksByScript();
  let found: string | undefined;
  try {
    found = resolving(() => native.findFile(request, folders, extensions, [...conditions], keepsLinks || byScript));
  } catch (error) {
    throw Object.hasOwn(error as Error, 'path') ? Object.assign(error as Error, { requestPath: request }) : error;
  }
  if (found && byScript) found = realPathByScript(found);
  if (key && found) Module._pathCache[key] = found;
  return found ?? false;
}

function foldersToSearch(request: string, parent: Parent, starts: unknown): string[] | null {
  if (starts === undefined) return Module._resolveLookupPaths(request, parent);
  if (!Array.isArray(starts)) throw ERR_INVALID_ARG_VALUE('options.paths', starts);
  checkStringArray(starts, 'paths');
  if (RELATIVE.test(request)) return starts;
  return [...new Set(starts.flatMap((start) => [...Module._nodeModulePaths(start), ...globalFolders]))];
}

function notFound(request: string, parent: Parent): Error {
  const requireStack: string[] = [];
  const seen = new Set<Parent>();
  for (let module = parent; module && !seen.has(module); module = parentOf(module)) {
    seen.add(module);
    requireStack.push(module.filename || module.id);
  }
  const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  return Object.assign(plainError(`Cannot find module '${request}'${trail}`), {
    code: 'MODULE_NOT_FOUND',
    requireStack,
  });
}

export function resolveFilename(request: string, parent?: Parent, isMain = false, options?: ResolveOptions): string {
  if (isBuiltin(request)) return request;
  const conditions = options?.conditions ?? settings().requireConditions;
  const folders = foldersToSearch(request, parent, options?.paths);
  const from = parent?.filename;
  const inScope =
    from &&
    !request.startsWith('.') &&
    resolving(() => native.findInScope(request, absolute(from), [...conditions], settings().keepLinks));
  const found = inScope || Module._findPath(request, folders, isMain, conditions);
  if (!found) throw notFound(request, parent);
  return found;
}

export interface Resolution {
  filename: string;
  url?: string;
  format?: string | null;
}

/** What createRequire() was given. Hooks keep their own marks in a URL's query. */
export const givenUrls = new WeakMap<Module, string>();

export function resolveWithHooks(
  request: string,
  parent: Parent,
  isMain: boolean,
  options?: ResolveOptions,
): Resolution {
  if (!resolveHooks.active) return { filename: Module._resolveFilename(request, parent, isMain, options) };
  const parentURL = parent?.filename ? (givenUrls.get(parent) ?? urlOf(parent.filename)) : undefined;
  const context = { parentURL, conditions: settings().requireConditions, importAttributes: undefined };
  let own: Resolution | undefined;
  const { url, format } = resolveHooks.run(
    request,
    context,
    (specifier, { conditions = settings().requireConditions }) => {
      if (!Array.isArray(conditions))
        throw ERR_INVALID_ARG_VALUE('context.conditions', conditions, 'expected an array');
      const filename = hasBuiltinScheme(specifier)
        ? specifier
        : Module._resolveFilename(pathOrUrl(specifier), parent, isMain, { ...options, conditions });
      const found = moduleUrl(filename);
      own = { filename, url: found };
      return { url: found };
    },
  );
  if (url === own?.url) return { filename: own.filename, url, format };
  const bare = url.replace(/^node:/, '');
  return { filename: isBuiltin(bare) ? bare : pathOrUrl(url), url, format };
}

export function moduleUrl(filename: string): string {
  return isBuiltin(filename) && !hasBuiltinScheme(filename) ? `node:${filename}` : urlOf(filename);
}
