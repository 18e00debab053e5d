// MIME types, as in the WHATWG MIME Sniffing Standard.

import { defineError } from '../errors/define';

const ERR_INVALID_MIME_SYNTAX = defineError(
  'ERR_INVALID_MIME_SYNTAX',
  TypeError,
  (part: string, text: string, at: number) =>
    `The MIME syntax for a ${part} in "${text}" is invalid${at === -1 ? '' : ` at ${at}`}`,
);

const NOT_TOKEN = /[^\w!#$%&'*+.^`|~-]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
// A name, then a quoted value with whatever follows it, or a bare value.
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\.?)*)[^;]*|([^;]*)))?/gsy;

function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && '\t\n\r '.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

function isToken(text: string): boolean {
  return text !== '' && !NOT_TOKEN.test(text);
}

function checkedToken(token: string, part: string, whole = token): string {
  if (!isToken(token)) throw ERR_INVALID_MIME_SYNTAX(part, whole, token.search(NOT_TOKEN));
  return token.toLowerCase();
}

export class MIMEParams {
  readonly #values = new Map<string, string>();

  delete(name: string): void {
    this.#values.delete(`${name}`.toLowerCase());
  }

  get(name: string): string | null {
    return this.#values.get(`${name}`.toLowerCase()) ?? null;
  }

  has(name: string): boolean {
    return this.#values.has(`${name}`.toLowerCase());
  }

  set(name: string, value: string): void {
    const key = checkedToken(`${name}`, 'parameter name');
    const text = `${value}`;
    if (NOT_QUOTABLE.test(text)) throw ERR_INVALID_MIME_SYNTAX('parameter value', text, text.search(NOT_QUOTABLE));
    this.#values.set(key, text);
  }

  entries(): MapIterator<[string, string]> {
    return this.#values.entries();
  }

  keys(): MapIterator<string> {
    return this.#values.keys();
  }

  values(): MapIterator<string> {
    return this.#values.values();
  }

  toString(): string {
    const quoted = (value: string) => (isToken(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`);
    return Array.from(this.#values, ([name, value]) => `${name}=${quoted(value)}`).join(';');
  }
}

export class MIMEType {
  #type: string;
  #subtype: string;
  readonly #params = new MIMEParams();

  constructor(input: unknown) {
    const whole = `${input}`;
    const text = trimEnd(whole.replace(/^[\t\n\r ]+/, ''));
    const slash = text.indexOf('/');
    this.#type = checkedToken(slash === -1 ? text : text.slice(0, slash), 'type', whole);
    if (slash === -1) throw ERR_INVALID_MIME_SYNTAX('type', whole, -1);
    const [subtype] = text.slice(slash + 1).split(';', 1);
    this.#subtype = checkedToken(trimEnd(subtype), 'subtype', whole);

    for (const [, name, quoted, bare = ''] of text.slice(slash + 1 + subtype.length).matchAll(PARAMETER)) {
      const value = quoted === undefined ? trimEnd(bare) : quoted.replace(/\\(.)/gs, '$1');
      const isValid = isToken(name) && (value !== '' || quoted !== undefined) && !NOT_QUOTABLE.test(value);
      if (isValid && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  static parse(input: unknown): MIMEType | null {
    const text = `${input}`;
    try {
      return new MIMEType(text);
    } catch {
      return null;
    }
  }

  get type(): string {
    return this.#type;
  }

  set type(type: string) {
    this.#type = checkedToken(`${type}`, 'type');
  }

  get subtype(): string {
    return this.#subtype;
  }

  set subtype(subtype: string) {
    this.#subtype = checkedToken(`${subtype}`, 'subtype');
  }

  get essence(): string {
    return `${this.#type}/${this.#subtype}`;
  }

  get params(): MIMEParams {
    return this.#params;
  }

  toString(): string {
    const params = MIMEParams.prototype.toString.call(this.#params);
    return params === '' ? this.essence : `${this.essence};${params}`;
  }
}

const ALIASES = [
  [MIMEParams.prototype, Symbol.iterator, MIMEParams.prototype.entries],
  [MIMEParams.prototype, 'toJSON', MIMEParams.prototype.toString],
  [MIMEType.prototype, 'toJSON', MIMEType.prototype.toString],
] as const;
for (const [prototype, key, value] of ALIASES)
  Object.defineProperty(prototype, key, { value, writable: true, configurable: true });
