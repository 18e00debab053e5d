// https://w3c.github.io/webappsec-referrer-policy/#determine-requests-referrer

import type { URL } from '../../core/url/url';
import type { ReferrerPolicy } from './request-state';
import { isHttp, targetOf } from './urls';

const LONGEST = 4096;

function isTrustworthy({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || /^(?:127(?:\.\d+){3}|\[::1\])$|(?:^|\.)localhost\.?$/.test(hostname);
}

export function referrerFor(source: URL, target: URL, policy: ReferrerPolicy): string | undefined {
  if (!isHttp(source)) return undefined;
  const origin = `${source.origin}/`;
  const address = source.origin + targetOf(source);
  const whole = address.length > LONGEST ? origin : address;
  const isSameOrigin = source.origin === target.origin;
  const isDowngrade = isTrustworthy(source) && !isTrustworthy(target);
  switch (policy) {
    case 'no-referrer':
      return undefined;
    case 'unsafe-url':
      return whole;
    case 'origin':
      return origin;
    case 'same-origin':
      return isSameOrigin ? whole : undefined;
    case 'origin-when-cross-origin':
      return isSameOrigin ? whole : origin;
    case 'no-referrer-when-downgrade':
      return isDowngrade ? undefined : whole;
    case 'strict-origin':
      return isDowngrade ? undefined : origin;
    default:
      if (isSameOrigin) return whole;
      return isDowngrade ? undefined : origin;
  }
}
