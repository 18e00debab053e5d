import { exposeInterface } from '../../classes/web-interface';
import { ERR_INVALID_ARG_TYPE } from '../../errors/common';
import { defineError } from '../../errors/define';
import { URL } from '../url';
import * as canonical from './canonical';
import { Component } from './component';
import { COMPONENTS, type ComponentName, type Components, componentsOf, type Init, resolveInit } from './init';
import { splitShorthand } from './shorthand';
import { invalidPattern } from './tokens';

const INIT_KEYS = ['baseURL', ...COMPONENTS] as const;
const baseWithObject = defineError('ERR_OPERATION_FAILED', TypeError, 'A base URL can only follow a string');

const toText = (value: unknown) => `${value}`.toWellFormed();

/** Any object will do for the components, so a URL can be given too. */
function readInput(input: unknown): string | Init {
  if (typeof input === 'string') return toText(input);
  if (input === undefined || input === null) return {};
  if (typeof input !== 'object') throw ERR_INVALID_ARG_TYPE('input', ['string', 'Object'], input);
  const init: Init = {};
  for (const key of INIT_KEYS) {
    const value = (input as Init)[key];
    if (value !== undefined) init[key] = toText(value);
  }
  return init;
}

function readBase(base: unknown): string | undefined {
  if (typeof base === 'number' || typeof base === 'boolean') throw ERR_INVALID_ARG_TYPE('baseURL', 'string', base);
  return base === undefined ? undefined : toText(base);
}

function patternsFrom(input: string | Init, baseURL: string | undefined): Components {
  if (typeof input !== 'string' && baseURL !== undefined) throw invalidPattern('a base URL can only follow a string');
  const init = typeof input === 'string' ? { ...splitShorthand(input), baseURL } : input;
  if (typeof input === 'string' && baseURL === undefined && init.protocol === undefined)
    throw invalidPattern(`the relative pattern "${input}" needs a base URL`);
  const given = resolveInit(init, 'pattern');
  const patterns = Object.fromEntries(COMPONENTS.map((name) => [name, given[name] ?? '*'])) as Components;
  if (canonical.DEFAULT_PORTS.get(patterns.protocol) === patterns.port) patterns.port = '';
  return patterns;
}

function compile(patterns: Components, ignoreCase: boolean): Record<ComponentName, Component> {
  const protocol = new Component(patterns.protocol, canonical.protocol);
  const hostname = /^(\[.|[{\\]\[)/s.test(patterns.hostname) ? canonical.ipv6Hostname : canonical.hostname;
  return {
    protocol,
    username: new Component(patterns.username, canonical.username),
    password: new Component(patterns.password, canonical.password),
    hostname: new Component(patterns.hostname, hostname, { delimiter: '.', prefix: '' }),
    port: new Component(patterns.port, canonical.port),
    pathname: protocol.matchesSpecialScheme()
      ? new Component(patterns.pathname, canonical.pathname, { delimiter: '/', prefix: '/' }, ignoreCase)
      : new Component(patterns.pathname, canonical.opaquePathname, undefined, ignoreCase),
    search: new Component(patterns.search, canonical.search, undefined, ignoreCase),
    hash: new Component(patterns.hash, canonical.hash, undefined, ignoreCase),
  };
}

/** Nothing if the input is no URL. */
function componentsToMatch(input: string | Init, base: string | undefined): Partial<Components> | undefined {
  if (typeof input === 'string') {
    const url = URL.parse(input, base);
    return url ? componentsOf(url) : undefined;
  }
  if (base !== undefined) throw baseWithObject();
  try {
    return resolveInit(input, 'url');
  } catch {
    return undefined;
  }
}

// A router's patterns mostly differ in the path, so that is tried first.
const MATCH_ORDER = ['pathname', ...COMPONENTS.filter((name) => name !== 'pathname')] as const;

export class URLPattern {
  readonly #components: Record<ComponentName, Component>;

  constructor(input: unknown = {}, ...rest: unknown[]) {
    const hasBase = rest.length > 1 || (typeof rest[0] !== 'object' && rest[0] !== undefined);
    const pattern = readInput(input);
    const base = hasBase ? readBase(rest[0]) : undefined;
    const options = rest[hasBase ? 1 : 0] ?? {};
    if (typeof options !== 'object') throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
    const ignoreCase = Boolean((options as { ignoreCase?: unknown }).ignoreCase);
    this.#components = compile(patternsFrom(pattern, base), ignoreCase);
  }

  static {
    for (const name of COMPONENTS) {
      Object.defineProperty(URLPattern.prototype, name, {
        configurable: true,
        get(this: URLPattern) {
          return this.#components[name].pattern;
        },
      });
    }
  }

  get hasRegExpGroups(): boolean {
    return COMPONENTS.some((name) => this.#components[name].hasRegExpGroups);
  }

  test(input: unknown = {}, baseURL: unknown = undefined): boolean {
    const texts = componentsToMatch(readInput(input), readBase(baseURL));
    return texts !== undefined && MATCH_ORDER.every((name) => this.#components[name].test(texts[name] ?? ''));
  }

  exec(input: unknown = {}, baseURL: unknown = undefined): object | null {
    const given = readInput(input);
    const base = readBase(baseURL);
    const texts = componentsToMatch(given, base);
    if (!texts) return null;
    const result: Record<string, unknown> = { inputs: base === undefined ? [given] : [given, base] };
    for (const name of MATCH_ORDER) {
      const match = this.#components[name].exec(texts[name] ?? '');
      if (!match) return null;
      result[name] = match;
    }
    return result;
  }
}
exposeInterface(URLPattern, 'URLPattern');
