// Generated from src/bindings/modules/mappings.cc by `make declarations`. Do not edit.

/** The "mappings" of a source map, decoded. */
export type Mappings = { readonly brand: unique symbol };
/** Lines and columns count from 0. `source` and `name` are indices, or -1. */
export interface Entry {
  line: number;
  column: number;
  source: number;
  originalLine: number;
  originalColumn: number;
  name: number;
}
export function create(): Mappings;
/** `start` says where the section begins, and how many sources and names the earlier ones have. */
export function addSection(mappings: Mappings, encoded: string, start: Entry): void;
/** The last entry at or before a place. */
export function find(mappings: Mappings, line: number, column: number): Entry | undefined;
