// A pattern, or a URL, that is given as an object of components, perhaps with a base.

import { URL } from '../url';
import * as canonical from './canonical';
import { escapePattern } from './parts';
import { invalidPattern } from './tokens';

export const COMPONENTS = [
  'protocol',
  'username',
  'password',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
] as const;
export type ComponentName = (typeof COMPONENTS)[number];
export type Components = Record<ComponentName, string>;
export type Init = Partial<Components & { baseURL: string }>;

const ENCODERS = { ...canonical };

export function componentsOf(url: URL): Components {
  return {
    protocol: url.protocol.slice(0, -1),
    username: url.username,
    password: url.password,
    hostname: url.hostname,
    port: url.port,
    pathname: url.pathname,
    search: url.search.slice(1),
    hash: url.hash.slice(1),
  };
}

/** The base supplies the components that are less specific than any that is given. */
function inheritedNames(init: Init, isPattern: boolean): ComponentName[] {
  const until = (names: ComponentName[]) => {
    const given = names.findIndex((name) => init[name] !== undefined);
    return given < 0 ? names : names.slice(0, given);
  };
  const names = until(['protocol', 'hostname', 'port', 'pathname', 'search', 'hash']);
  return isPattern ? names : [...names, ...until(['protocol', 'hostname', 'port', 'username', 'password'])];
}

/** Fills in from the base, and for a URL, makes each component canonical. */
export function resolveInit(init: Init, kind: 'pattern' | 'url'): Partial<Components> {
  const isPattern = kind === 'pattern';
  const given: Partial<Components> = {
    ...init,
    protocol: init.protocol?.replace(/:$/, ''),
    search: init.search?.replace(/^\?/, ''),
    hash: init.hash?.replace(/^#/, ''),
  };
  const result: Partial<Components> = {};
  if (init.baseURL !== undefined) {
    const url = URL.parse(init.baseURL);
    if (!url) throw invalidPattern(`the base "${init.baseURL}" is not a URL`);
    const base = componentsOf(url);
    const inherited = (name: ComponentName) => (isPattern ? escapePattern(base[name]) : base[name]);
    for (const name of inheritedNames(init, isPattern)) result[name] = inherited(name);
    const isRelative = !(isPattern ? /^[\\{]?\// : /^\//).test(given.pathname ?? '/');
    if (isRelative && base.pathname[0] === '/')
      given.pathname = inherited('pathname').replace(/[^/]*$/, '') + given.pathname;
  }
  for (const name of COMPONENTS) {
    const text = given[name];
    if (text === undefined) continue;
    const scheme = result.protocol ?? '';
    const isOpaque = name === 'pathname' && scheme !== '' && !canonical.DEFAULT_PORTS.has(scheme);
    result[name] = isPattern ? text : ENCODERS[isOpaque ? 'opaquePathname' : name](text, scheme);
  }
  return result;
}
