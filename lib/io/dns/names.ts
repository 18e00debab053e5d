import { lazy } from '../../core/library/lazy';

const domains = lazy(() => require(import('../../core/url/domains')));

/** An international name as DNS spells it. */
export function toAsciiName(name: string): string {
  return /\P{ASCII}/u.test(name) ? domains().domainToASCII(name) || name : name;
}
