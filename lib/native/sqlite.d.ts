// Generated from src/bindings/sqlite/database.cc by `make declarations`. Do not edit.

import type { AnyFunction, Bytes, Narrowed, Pooled } from './common';
import type { Path } from './fs';
import type { ResourceId } from './resource';

export type Connection = { readonly brand: unique symbol };
export type Session = { readonly brand: unique symbol };
export type Backup = { readonly brand: unique symbol };
export interface Options {
  readOnly: boolean;
  enableForeignKeyConstraints: boolean;
  enableDoubleQuotedStringLiterals: boolean;
  defensive: boolean;
  timeout: number;
}
export interface FunctionOptions {
  /** -1 for any number. */
  argumentCount: number;
  deterministic: boolean;
  directOnly: boolean;
  useBigIntArguments: boolean;
  isAggregate: boolean;
  isWindow: boolean;
}
export const enum Hook {
  /** (action, first, second, schema, trigger) */
  Authorize = 0,
  /** (sql, nanoseconds) */
  Trace = 1,
  /** (table) */
  Filter = 2,
  /** (conflict) */
  Resolve = 3,
}
export const enum Phase {
  Scalar = 0,
  /** Adds a row to an aggregate. */
  Step = 1,
  /** Takes one out of a window. */
  Inverse = 2,
  /** Asks for a window's current result. */
  Value = 3,
  /** Asks for the last result. */
  Final = 4,
}
/**
 * Gets a Hook or the id of an SQL function, and then the arguments. An aggregate's start with (phase, slot, isNew): its
 * state is kept in that slot, and has yet to be made if `isNew`.
 */
export type Callbacks = (id: number, ...args: never[]) => unknown;
/** Closing this resource closes every database that was opened through it. */
export function trackDatabases(): ResourceId;
export function open(tracker: ResourceId, path: Path, options: Options): Connection;
export function close(connection: Connection): void;
export function execute(connection: Connection, callbacks: Narrowed<AnyFunction, Callbacks>, sql: string): void;
export function inTransaction(connection: Connection): boolean;
export function location(connection: Connection, schema: string): string | undefined;
/** Returns the limit as it was. A negative value leaves it. */
export function limit(connection: Connection, category: number, value: number): number;
export function setTracing(connection: Connection, on: boolean): void;
export function setDefensive(connection: Connection, callbacks: Narrowed<AnyFunction, Callbacks>, on: boolean): void;
export function setAuthorizing(connection: Connection, callbacks: Narrowed<AnyFunction, Callbacks>, on: boolean): void;
export function allowExtensions(connection: Connection, callbacks: Narrowed<AnyFunction, Callbacks>, on: boolean): void;
export function loadExtension(
  connection: Connection,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  path: string,
  entryPoint: string | undefined,
): void;
export function defineFunction(
  connection: Connection,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  name: string,
  id: number,
  options: FunctionOptions,
): void;
export function serialize(
  connection: Connection,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  schema: string,
): ArrayBuffer;
export function deserialize(
  connection: Connection,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  schema: string,
  bytes: Bytes,
): void;
/** False if a conflict made it abort. */
export function applyChangeset(
  connection: Connection,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  changeset: Bytes,
): boolean;
export function createSession(connection: Connection, schema: string, table: string | undefined): Session;
export function sessionChanges(
  session: Session,
  callbacks: Narrowed<AnyFunction, Callbacks>,
  asPatchset: boolean,
): ArrayBuffer;
export function isSessionOpen(session: Session): boolean;
export function closeSession(session: Session): void;
export function startBackup(connection: Connection, source: string, path: Path, target: string): Backup;
export const stepBackup: Pooled<[
  backup: Backup,
  pages: number,
], { totalPages: number; remainingPages: number; isDone: boolean; isBlocked: boolean }>;
export function cancelBackup(backup: Backup): void;
