// Generated from src/bindings/sqlite/statement.cc by `make declarations`. Do not edit.

import type { AnyFunction, Narrowed } from './common';
import type { Callbacks, Connection } from './sqlite';

export type Statement = { readonly brand: unique symbol };
export const enum Extent {
  /** Only binds the values. */
  Nothing = 0,
  /** One row, and then the statement is reset. */
  First = 1,
  /** One row. */
  Next = 2,
  /** Rows, until they have some hundreds of values. */
  Batch = 3,
}
export function prepare(
  connection: Connection,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  sql: string,
  persistent: boolean,
): Statement;
export function run(
  statement: Statement,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  bigIntegers: boolean,
  ...values: unknown[],
): [changes: number | bigint, lastRowId: number | bigint];
/**
 * Starts the statement afresh. Returns the values of each row in turn, then a number that changes when the columns may
 * have, and then whether there may be more rows.
 */
export function query(
  statement: Statement,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  bigIntegers: boolean,
  extent: Extent,
  ...values: unknown[],
): unknown[];
/** Goes on where query() stopped. */
export function resume(
  statement: Statement,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  bigIntegers: boolean,
  extent: Extent,
): unknown[];
export function reset(statement: Statement, callbacks: Narrowed<AnyFunction, Callbacks>): void;
export function close(statement: Statement): void;
export function isOpen(statement: Statement): boolean;
export function checkOpen(statement: Statement): void;
export function columnNames(statement: Statement): string[];
export function columns(
  statement: Statement,
): { column?: string; database?: string; name?: string; table?: string; type?: string }[];
/** With their prefixes. Empty for a "?". */
export function parameterNames(statement: Statement): string[];
export function source(statement: Statement): string;
export function expandedSource(statement: Statement): string;
/** `which` is one of SQLite's SQLITE_STMTSTATUS numbers. */
export function counter(statement: Statement, which: number): number;
export function resetCounters(statement: Statement): void;
/** Copies a plain object with its hidden class. JavaScript has no quick way to make an object that has no prototype. */
export function copyRow(row: object): object;
