// https://fetch.spec.whatwg.org/#http-redirect-fetch

import { Buffer } from '../../core/buffer/buffer';
import { URL } from '../../core/url/url';
import { REFERRER_POLICIES, type ReferrerPolicy, type RequestState } from './request-state';
import { baseUrl, hasCredentials, isHttp } from './urls';

const MOST_REDIRECTS = 20;
const ABOUT_THE_BODY = ['content-encoding', 'content-language', 'content-location', 'content-type', 'content-length'];
const CREDENTIALS = ['authorization', 'proxy-authorization', 'cookie'];

/** Turns `request` into the one that follows the redirect, or throws why there is none. */
export function followRedirect(
  request: RequestState,
  earlierRedirects: number,
  status: number,
  location: string,
  referrerPolicy = '',
): void {
  // Servers send raw UTF-8 here.
  const url = new URL(Buffer.from(location, 'latin1').toString(), request.url.href);
  const { method, headers, body } = request;
  if (!isHttp(url)) throw new Error('URL scheme must be a HTTP(S) scheme');
  if (earlierRedirects === MOST_REDIRECTS) throw new Error('redirect count exceeded');
  if (request.mode === 'cors' && hasCredentials(url) && url.origin !== URL.parse(baseUrl() ?? '')?.origin)
    throw new Error('cross origin not allowed for request mode "cors"');
  if (request.mode === 'same-origin' && url.origin !== request.url.origin)
    throw new Error('request mode cannot be "same-origin"');
  if (status !== 303 && body !== undefined && body.content === undefined)
    throw new Error('cannot follow a redirect with a body that is a stream');

  if (status === 303 ? method !== 'GET' && method !== 'HEAD' : status < 303 && method === 'POST') {
    request.method = 'GET';
    request.body = undefined;
    for (const key of ABOUT_THE_BODY) headers.delete(key);
  }
  if (url.origin !== request.url.origin) for (const key of CREDENTIALS) headers.delete(key);
  const policies = referrerPolicy.split(',').map((each) => each.trim() as ReferrerPolicy);
  request.referrerPolicy =
    policies.findLast((each) => each && REFERRER_POLICIES.includes(each)) ?? request.referrerPolicy;
  request.url = url;
}
