import { querystring } from './querystring';

/** The parts of a URL as url.parse() gives them. */
export interface UrlParts {
  protocol: string | null;
  slashes: boolean | null;
  auth: string | null;
  host: string | null;
  port: string | null;
  hostname: string | null;
  hash: string | null;
  search: string | null;
  query: string | object | null;
  pathname: string | null;
  path: string | null;
  href: string | null;
}

/** Whether a host comes only after "//" with this protocol. */
export function isSlashed(protocol: string | null): boolean {
  return protocol !== null && /^(?:https?|wss?|ftp|gopher|file):$/.test(protocol);
}

function withPrefix(prefix: string, text: string): string {
  return text === '' || text.startsWith(prefix) ? text : prefix + text;
}

export function formatAuthority({ auth, host, hostname, port }: Partial<UrlParts>): string {
  if (!host && !hostname) return '';
  const user = auth ? `${querystring.escape(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return user + host;
  const name = `${hostname}`;
  return user + (name.includes(':') && !name.startsWith('[') ? `[${name}]` : name) + (port ? `:${port}` : '');
}

export function formatParts(url: Partial<UrlParts>): string {
  let protocol = url.protocol || '';
  if (protocol !== '' && !protocol.endsWith(':')) protocol += ':';
  let authority = formatAuthority(url);
  let pathname = (url.pathname || '').replace(/[#?]/g, encodeURIComponent);
  if (url.slashes || (authority !== '' && isSlashed(protocol))) {
    authority = `//${authority}`;
    pathname = withPrefix('/', pathname);
  } else if (protocol === 'file:') {
    authority = '//';
  }
  const search = (url.search || querystring.stringify(url.query)).replaceAll('#', '%23');
  return protocol + authority + pathname + withPrefix('?', search) + withPrefix('#', url.hash || '');
}
