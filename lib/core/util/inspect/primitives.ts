import type { Printer } from './printer';

// biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are what gets escaped
const MAY_NEED_CARE = /[\x00-\x1f'\\\x7f-\x9f\ud800-\udfff]/;
const UNPRINTABLE = /[\x00-\x1f\\\x7f-\x9f\p{Surrogate}]/gu;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: end
const SHORT_ESCAPES: Record<string, string> = {
  '\b': '\\b',
  '\t': '\\t',
  '\n': '\\n',
  '\f': '\\f',
  '\r': '\\r',
  '\\': '\\\\',
};

// A string this short stays on one line, however little room there is.
const NEVER_SPLIT = 16;

function escapeCharacter(character: string): string {
  const code = character.charCodeAt(0);
  if (code > 0xff) return `\\u${code.toString(16)}`;
  return SHORT_ESCAPES[character] ?? `\\x${code.toString(16).toUpperCase().padStart(2, '0')}`;
}

export function escapeText(text: string): string {
  return text.replace(UNPRINTABLE, escapeCharacter);
}

/** A string literal, in the first kind of quotes that needs no escaping. */
export function quote(text: string): string {
  if (!MAY_NEED_CARE.test(text)) return `'${text}'`;
  const escaped = escapeText(text);
  if (!text.includes("'")) return `'${escaped}'`;
  if (!text.includes('"')) return `"${escaped}"`;
  if (!text.includes('`') && !text.includes('${')) return `\`${escaped}\``;
  return `'${escaped.replaceAll("'", "\\'")}'`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function separateThousands(text: string): string {
  if (!/^-?[\d.]+$/.test(text)) return text;
  const [whole, fraction] = text.split('.');
  const head = whole.length % 3;
  const grouped = whole.slice(0, head) + whole.slice(head).replace(/.../g, '_$&');
  const trimmed = grouped.replace(/^(-?)_/, '$1');
  return fraction === undefined ? trimmed : `${trimmed}.${fraction.replace(/...(?=.)/g, '$&_')}`;
}

export function numberText(value: number | bigint, separate: boolean): string {
  const digits = Object.is(value, -0) ? '-0' : `${value}`;
  const text = separate ? separateThousands(digits) : digits;
  return typeof value === 'bigint' ? `${text}n` : text;
}

function stringText(printer: Printer, whole: string): string {
  const { maxStringLength, compact, breakLength } = printer.settings;
  const omitted = whole.length - (maxStringLength ?? whole.length);
  const shown = omitted > 0 ? whole.slice(0, maxStringLength as number) : whole;
  const isLong = compact !== true && shown.length > NEVER_SPLIT && shown.length > breakLength - printer.indent - 4;
  const text = isLong
    ? shown
        .split(/(?<=\n)/)
        .map((line) => printer.stylize(quote(line), 'string'))
        .join(` +${printer.newline(2)}`)
    : printer.stylize(quote(shown), 'string');
  return omitted > 0 ? `${text}... ${counted(omitted, 'more character')}` : text;
}

export function primitiveText(printer: Printer, value: unknown): string {
  if (typeof value === 'string') return stringText(printer, value);
  if (typeof value === 'number' || typeof value === 'bigint') {
    return printer.stylize(numberText(value, printer.settings.numericSeparator), typeof value);
  }
  return printer.stylize(String(value), value === null ? 'null' : typeof value);
}
