// Generated from src/bindings/util/introspect.cc by `make declarations`. Do not edit.

import type { AnyFunction, Bytes, Narrowed } from './common';

/** The name of the script that a function is written in. */
export function functionFile(fn: AnyFunction): string | undefined;
/** Both are null once the proxy is revoked. */
export function proxyParts(value: unknown): [target: object | null, handler: object | null] | undefined;
/** 0 is pending, 1 fulfilled and 2 rejected. */
export function promiseState(
  promise: Promise<unknown>,
): [state: Narrowed<number, 0 | 1 | 2>, result: Narrowed<unknown | undefined, unknown>];
export function markHandled(promise: Promise<unknown>): void;
/** What is left in an iterator of a Map or Set, or held by a weak collection. Pairs are flattened. */
export function previewEntries(collection: object): [entries: unknown[], inPairs: boolean];
/** Own keys that are not array indices. */
export function namedKeys(object: object, withHidden: boolean): Narrowed<unknown[], (string | symbol)[]>;
/** The name of what made the object, even if it has lost its prototype. */
export function constructorName(object: object): string;
export function sameBytes(first: Bytes, second: Bytes): boolean;
export function callSites(
  count: number,
): [functionName: string, scriptId: number, scriptName: string, line: number, column: number][];
/** Where the top frame of the error's stack is. */
export function sourceLine(error: object): [line: string, column: number] | undefined;
export function displayWidth(text: string): number;
