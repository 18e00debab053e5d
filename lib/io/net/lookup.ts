import { lazy } from '../../core/library/lazy';

export interface LookupAddress {
  address: string;
  family: number;
}

export type Lookup = (
  host: string,
  options: object | number,
  callback: (error: Error | null, found: string | LookupAddress[], family?: number) => void,
) => void;

/** The public module, since programs replace `dns.lookup` to change how sockets find hosts. */
export const dns = lazy<{ lookup: Lookup; ADDRCONFIG: number }>(() => require(import('../dns/public')).dns);
