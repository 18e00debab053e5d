// Generated from src/bindings/net/ip_set.cc by `make declarations`. Do not edit.

/** Named ranges of IP addresses, which threads may share. An IPv4 address and its IPv4-mapped form are the same. */
export type BlockRules = { readonly brand: unique symbol };
export function create(): BlockRules;
/** Adds a range or, if `hostBits` is not 0, the subnet of `first`. False if that is no range. */
export function add(rules: BlockRules, text: string, first: string, last: string, hostBits: number): boolean;
export function remove(rules: BlockRules, text: string): void;
export function clear(rules: BlockRules): void;
export function size(rules: BlockRules): number;
/** The newest first. */
export function texts(rules: BlockRules): string[];
export function contains(rules: BlockRules, ip: string): boolean;
