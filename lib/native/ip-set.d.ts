/** Ranges of IP addresses. An IPv4 address and its IPv4-mapped form are the same. */
export interface IpSet {
  readonly ipSet: unique symbol;
}

export function create(): IpSet;
/** Adds a range or, if `hostBits` is not 0, the subnet of `first`. False if that is no range. */
export function add(set: IpSet, first: string, last: string, hostBits: number): boolean;
/** Undoes one add(). */
export function remove(set: IpSet, first: string, last: string, hostBits: number): boolean;
export function contains(set: IpSet, ip: string): boolean;
