// Generated from src/bindings/process/versions.cc by `make declarations`. Do not edit.

import type { Narrowed } from './common';

export function versions(): [name: string, version: string][];
export function architecture(): Narrowed<string, NodeJS.Architecture>;
export function glibcVersions(): [runtime: string, compiler: string];
/** The paths of the libraries that are loaded. */
export function sharedObjects(): string[];
