// The printf-like strings of util.format() and console.log().

import { proxyParts } from '../../native/introspect';
import { isBuiltInPrototype } from './inspect/identity';
import { defaultOptions, type InspectOptions } from './inspect/options';
import { numberText } from './inspect/primitives';
import { print } from './inspect/printer';
import { type Fields, isObject } from './kind';

type Options = InspectOptions | undefined;

function number(value: number | bigint, options: Options): string {
  return numberText(value, options?.numericSeparator ?? defaultOptions.numericSeparator);
}

// Whether the program, rather than the language, says how the object becomes a string.
function hasOwnConversion(value: object): boolean {
  const parts = proxyParts(value);
  if (parts) return parts[0] !== null && hasOwnConversion(parts[0]);
  const methods = ['toString', Symbol.toPrimitive].filter((key) => typeof (value as Fields)[key] === 'function');
  for (let owner = value; owner !== null; owner = Object.getPrototypeOf(owner)) {
    if (methods.some((key) => Object.hasOwn(owner, key))) return owner === value || !isBuiltInPrototype(owner);
  }
  return false;
}

function asString(value: unknown, options: Options): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint') return number(value, options);
  if (!isObject(value) || hasOwnConversion(value)) return String(value);
  return print(value, { ...options, depth: 0, colors: false, compact: 3 });
}

function asJson(value: unknown): string {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith('Converting circular structure')) return '[Circular]';
    throw error;
  }
}

/** Undefined if `letter` is no placeholder. */
function convert(letter: string, value: unknown, options: Options): string | undefined {
  switch (letter) {
    case 's':
      return asString(value, options);
    case 'd':
    case 'i':
      if (typeof value === 'symbol') return 'NaN';
      if (typeof value === 'bigint') return number(value, options);
      // biome-ignore lint/correctness/useParseIntRadix: "0x10" is 16 here
      return number(letter === 'd' ? Number(value) : Number.parseInt(value as string), options);
    case 'f':
      return typeof value === 'symbol' ? 'NaN' : number(Number.parseFloat(value as string), options);
    case 'j':
      return asJson(value);
    case 'o':
      return print(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case 'O':
      return print(value, options);
    case 'c':
      return '';
  }
}

export function formatWith(options: Options, args: readonly unknown[]): string {
  if (args.length === 0) return '';
  const template = args[0];
  let next = 1;
  let text = '';
  if (typeof template !== 'string') {
    text = print(template, options);
  } else {
    if (args.length === 1) return template;
    let copied = 0;
    for (let at = template.indexOf('%'); at !== -1; at = template.indexOf('%', at + 2)) {
      const letter = template.charAt(at + 1);
      let replacement: string | undefined = '%';
      if (letter !== '%') {
        replacement = next < args.length ? convert(letter, args[next], options) : undefined;
        if (replacement === undefined) continue;
        next++;
      }
      text += template.slice(copied, at) + replacement;
      copied = at + 2;
    }
    text += template.slice(copied);
  }
  for (; next < args.length; next++) {
    const value = args[next];
    text += ` ${typeof value === 'string' ? value : print(value, options)}`;
  }
  return text;
}
