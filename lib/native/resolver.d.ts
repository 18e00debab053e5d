// Generated from src/bindings/modules/resolver.cc by `make declarations`. Do not edit.
// Every path given to these is absolute.

import type { Narrowed } from './common';
import type { Path } from './fs';

/** "ambiguous" is JavaScript, and "typescript" TypeScript, that no package.json gives a type. */
export type Format = `${'module' | 'commonjs'}${'' | '-typescript'}` | 'json' | 'wasm' | 'addon' | 'typescript' | 'ambiguous';
/** Names the built-in modules that need no "node:". */
export function setBuiltins(names: readonly string[]): void;
/** For require(): searches `folders` for a file, a folder or a package. */
export function findFile(
  request: string,
  folders: readonly string[],
  extensions: readonly string[],
  conditions: readonly string[],
  keepLinks: boolean,
): string | undefined;
/** For require(): one of the "imports" of the package that holds `parent`, or that package by its own name. */
export function findInScope(
  request: string,
  parent: string,
  conditions: readonly string[],
  keepLinks: boolean,
): string | undefined;
/** For import: gives a URL, which may name a file that does not exist. */
export function resolveUrl(specifier: string, parentUrl: string, conditions: readonly string[]): string;
/** For import: checks that a file URL names a file, and gives the URL by which the module is known. */
export function locate(url: string, parentUrl: string, keepLinks: boolean): string;
export function formatOf(path: string): Narrowed<string | undefined, Format | undefined>;
/** The package.json that governs a file or folder. */
export function scopeFile(path: string): string | undefined;
/** The package.json of the package that a bare specifier names. */
export function packageFile(specifier: string, parent: string): string;
/** The code and message of a warning that resolution has left to be emitted. */
export function takeDeprecation(): [string, string] | undefined;
/** 0 for a file, 1 for a folder, -1 for neither. */
export function kindOf(path: string): number;
/** As UTF-8 with no byte order mark. With no path, reads standard input. */
export function readSource(path?: Path): string;
export function readBytes(path: Path): ArrayBuffer;
/** Tells --watch of a file that is about to be read, by its path or URL. Any other name is ignored. */
export function reportLoad(name: string): void;
export function nodeModulesFolders(folder: string): string[];
export function pathToUrl(path: string): string;
export function urlToPath(url: string): string;
