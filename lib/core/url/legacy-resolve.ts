// url.resolve(): RFC 3986, section 5, with Node's allowances.

import { formatAuthority, isSlashed, type UrlParts } from './legacy-format';

function removeDots(path: string, keepParents: boolean): string {
  const rooted = path.startsWith('/');
  const segments = (rooted ? path.slice(1) : path).split('/');
  const kept: string[] = [];
  for (const segment of segments) {
    if (segment !== '..') {
      if (segment !== '.') kept.push(segment);
    } else if (kept.length > 0 && kept.at(-1) !== '..') {
      kept.pop();
    } else if (keepParents && !rooted) {
      kept.push(segment);
    }
  }
  if (/^\.\.?$/.test(segments.at(-1) ?? '')) kept.push('');
  return (rooted ? '/' : '') + kept.join('/');
}

/** Without "//", as in "mailto:a@b", what url.parse() calls the host is the start of the path. */
function pathOf(url: UrlParts): string {
  const path = url.pathname ?? '';
  if (!url.slashes) return formatAuthority(url) + path;
  return path === '' || path.startsWith('/') ? path : `/${path}`;
}

function withOtherProtocol(base: UrlParts, target: UrlParts): string {
  if (target.host || target.protocol === 'file:' || !isSlashed(target.protocol)) return target.href ?? '';
  const path = (target.pathname ?? '').replace(/^\/+/, '') || '/';
  const slashes = base.slashes || target.slashes || path !== '/' ? '//' : '';
  return target.protocol + slashes + path + (target.search ?? '') + (target.hash ?? '');
}

/** Returns the resolved URL as text. */
export function resolveParts(base: UrlParts, target: UrlParts): string {
  const protocol = base.protocol ?? '';
  if (target.slashes && !target.protocol) return protocol + target.href;
  if (target.protocol && target.protocol !== protocol) return withOtherProtocol(base, target);

  let authority = base.slashes || (base.host && isSlashed(protocol)) ? `//${formatAuthority(base)}` : '';
  let path = pathOf(target);
  let search = target.search;
  const basePath = pathOf({ ...base, slashes: authority !== '' });
  if (target.slashes) {
    // Credentials go only to the host that they were given for.
    const auth = target.auth ?? (target.host === base.host ? base.auth : null);
    authority = `//${formatAuthority({ auth, host: target.host })}`;
  } else if (path === '') {
    search ??= base.search;
  } else if (!path.startsWith('/')) {
    path = (basePath.slice(0, basePath.lastIndexOf('/') + 1) || (authority && '/')) + path;
  }
  path = path === '' && !target.slashes ? basePath : removeDots(path, protocol === '' || isSlashed(protocol));
  return protocol + authority + path + (search ?? '') + (target.hash ?? '');
}
