// The headers that go out with a request: the script's, and those that the standard adds.

import { lazy } from '../../core/library/lazy';
import { URL } from '../../core/url/url';
import { DEFAULT_REFERRER, type RequestState } from './request-state';
import { baseUrl } from './urls';

const referrers = lazy(() => require(import('./referrer')));

const CONDITIONS = ['if-modified-since', 'if-none-match', 'if-unmodified-since', 'if-match', 'if-range'];

/** `key` is the name in lower case. */
type Add<Target> = (target: Target, key: string, name: string, value: string) => void;

export function listFields<Target>(request: RequestState, target: Target, add: Add<Target>): void {
  const { headers, method, url } = request;
  const hasRange = headers.get('range') !== undefined;
  let { cache } = request;
  if (!headers.isEmpty) {
    for (const [key, field] of headers.fields) {
      if (key === 'host' || key === 'sec-fetch-mode') continue;
      add(target, key, field[0], hasRange && key === 'accept-encoding' ? `${field[1]}, identity` : field[1]);
      if (cache === 'default' && key.startsWith('if-') && CONDITIONS.includes(key)) cache = 'no-store';
    }
  }
  const addDefault = (key: string, value: string | undefined) => {
    if (value !== undefined && headers.get(key) === undefined) add(target, key, key, value);
  };
  const base = baseUrl();
  const referrer = request.referrer === DEFAULT_REFERRER ? base : request.referrer;
  addDefault('accept', '*/*');
  addDefault('accept-language', '*');
  if (referrer) addDefault('referer', referrers().referrerFor(new URL(referrer), url, request.referrerPolicy));
  if (base !== undefined && method !== 'GET' && method !== 'HEAD') addDefault('origin', new URL(base).origin);
  add(target, 'sec-fetch-mode', 'sec-fetch-mode', request.mode);
  addDefault('user-agent', 'node');
  if (cache === 'no-cache') addDefault('cache-control', 'max-age=0');
  if (cache === 'no-store' || cache === 'reload') {
    addDefault('pragma', 'no-cache');
    addDefault('cache-control', 'no-cache');
  }
  const codings = url.href[4] === 's' ? 'br, gzip, deflate, zstd' : 'gzip, deflate';
  addDefault('accept-encoding', hasRange ? 'identity' : codings);
}
