export function versions(): [name: string, version: string][];
export function architecture(): NodeJS.Architecture;
export function glibcVersions(): [runtime: string, compiler: string];
/** The paths of the libraries that are loaded. */
export function sharedObjects(): string[];
