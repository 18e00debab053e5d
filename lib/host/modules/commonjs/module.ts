// The class of `module`, which ../public.ts gives its members. Tools replace those,
// so the loader always calls them through it.

import { dirname } from '../../../core/path/posix';

export interface Module {
  id: string;
  path: string;
  exports: unknown;
  filename: string | null;
  loaded: boolean;
  children: Module[];
  paths?: string[];
  [kParent]: Parent;
  load(filename: string): void;
  require(id: string): unknown;
  _compile(source: string, filename: string, format?: string | null): unknown;
}

/** Null for the entry point, and undefined for a module that was imported. */
export type Parent = Module | null | undefined;

export interface ResolveOptions {
  paths?: unknown;
  conditions?: Iterable<string>;
}

interface ModuleClass {
  new (id?: string, parent?: Parent): Module;
  prototype: Module;
  globalPaths: string[];
  wrapper: string[];
  wrap(source: string): string;
  runMain(path?: string): void;
  _cache: Record<string, Module | undefined>;
  _pathCache: Record<string, string | undefined>;
  _extensions: Record<string, (module: Module, filename: string) => unknown>;
  _load(request: string, parent?: Parent, isMain?: boolean): unknown;
  _resolveFilename(request: string, parent?: Parent, isMain?: boolean, options?: ResolveOptions): string;
  _resolveLookupPaths(request: string, parent?: Parent): string[] | null;
  _findPath(request: string, paths: string[] | null, isMain?: boolean, conditions?: Iterable<string>): string | false;
  _nodeModulePaths(folder: string): string[];
}

export const kParent = Symbol('parent');

export function adopt(parent: Parent, child: Module): void {
  if (parent?.children && !parent.children.includes(child)) parent.children.push(child);
}

export const Module = function Module(this: Module, id = '', parent: Parent = undefined) {
  this.id = id;
  this.path = dirname(id);
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  this[kParent] = parent;
  parent?.children?.push(this);
} as unknown as ModuleClass;

/** The parent that tools pass may be any object with a `parent`. */
export function parentOf(module: Module): Parent {
  return kParent in module ? module[kParent] : (module as { parent?: Parent }).parent;
}

/** A module that stands for a place from which to require(), and is never loaded. */
export function moduleAt(filename: string, id = filename): Module {
  const module = new Module(id);
  module.filename = filename;
  module.path = dirname(filename);
  module.paths = Module._nodeModulePaths(module.path);
  return module;
}
