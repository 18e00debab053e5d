import { URL } from '../../core/url/url';

const GLOBAL_ORIGIN = Symbol.for('undici.globalOrigin.1');

/** What setGlobalOrigin() of the undici package has set. It stands in for a page's address. */
export function baseUrl(): string | undefined {
  return (globalThis as { [GLOBAL_ORIGIN]?: { href: string } })[GLOBAL_ORIGIN]?.href;
}

export function parseUrl(text: string): URL {
  try {
    return new URL(text, baseUrl());
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${text}`, { cause });
  }
}

export function hasCredentials(url: URL): boolean {
  return url.href.includes('@') && (url.username !== '' || url.password !== '');
}

export function withoutFragment({ href }: URL): string {
  const hash = href.indexOf('#');
  return hash < 0 ? href : href.slice(0, hash);
}

/** The path and query of an HTTP URL. Unlike `search`, it keeps a lone "?". */
export function targetOf(url: URL): string {
  const href = withoutFragment(url);
  return href.slice(href.indexOf('/', 'https://'.length));
}

export function isHttp({ href }: URL): boolean {
  return href.startsWith('http:') || href.startsWith('https:');
}

// https://fetch.spec.whatwg.org/#port-blocking
const BAD_PORTS = new Set([
  1, 7, 9, 11, 13, 15, 17, 19, 20, 21, 22, 23, 25, 37, 42, 43, 53, 69, 77, 79, 87, 95, 101, 102, 103, 104, 109, 110,
  111, 113, 115, 117, 119, 123, 135, 137, 139, 143, 161, 179, 389, 427, 465, 512, 513, 514, 515, 526, 530, 531, 532,
  540, 548, 554, 556, 563, 587, 601, 636, 989, 990, 993, 995, 1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061,
  6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697, 10080,
]);

export function hasBadPort({ port }: URL): boolean {
  return port !== '' && BAD_PORTS.has(Number(port));
}
