import { lazy } from '../../core/library/lazy';

const url = lazy<{ domainToASCII(name: string): string }>(() => require(import('../../api/node/url')).default);

/** An international name as DNS spells it. */
export function toAsciiName(name: string): string {
  return /\P{ASCII}/u.test(name) ? url().domainToASCII(name) || name : name;
}
