import { ERR_INVALID_ARG_TYPE, ERR_MISSING_ARGS } from '../../core/errors/common';
import * as native from '../../native/resolver';
import { pathOrUrl, resolving, urlOf } from './resolving';

export function findPackageJSON(...args: [specifier?: unknown, base?: unknown]): string | undefined {
  if (args.length === 0) throw ERR_MISSING_ARGS('specifier');
  const [given, base = 'data:'] = args;
  const location = typeof base === 'string' ? base : (base as URL | null)?.href;
  if (typeof location !== 'string') throw ERR_INVALID_ARG_TYPE('base', ['string', 'URL'], base);
  const specifier = `${given}`;
  const parent = urlOf(location);
  return resolving(() => {
    const isBare = !/^([./#]|[a-z][a-z\d+.-]*:)/i.test(specifier);
    if (isBare && parent.startsWith('file:')) return native.packageFile(specifier, pathOrUrl(parent));
    const url = native.resolveUrl(specifier.startsWith('/') ? urlOf(specifier) : specifier, parent, []);
    return url.startsWith('file:') ? native.scopeFile(pathOrUrl(url)) : undefined;
  });
}
