// The tables behind inspect.colors and inspect.styles, which programs may change.

import { highlightRegExp } from './regexp';

export type ColorCodes = [on: number, off: number];

export const colors: Record<string, ColorCodes> = Object.assign(Object.create(null), {
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
});

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

function addHues(names: string[], firstCode: number): void {
  for (const [i, name] of names.entries()) colors[name] = [firstCode + i, 39];
  for (const [i, name] of names.entries())
    colors[`bg${name[0].toUpperCase()}${name.slice(1)}`] = [firstCode + 10 + i, 49];
}
addHues(HUES, 30);
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] });
addHues(['gray', ...HUES.slice(1).map((hue) => `${hue}Bright`)], 90);

const ALIASES = {
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'strikeThrough', 'crossedOut'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
};
for (const [name, aliases] of Object.entries(ALIASES)) {
  const accessor = {
    get: () => colors[name],
    set: (codes: ColorCodes) => Reflect.set(colors, name, codes),
    configurable: true,
  };
  for (const alias of aliases) Object.defineProperty(colors, alias, accessor);
}

export function paint(text: string, color: string): string {
  const codes = colors[color];
  return codes ? `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m` : text;
}

const REGEXP_PALETTE = ['green', 'red', 'yellow', 'cyan', 'magenta'];

function regexp(literal: string): string {
  const palette = regexp.colors?.length > 0 ? regexp.colors : REGEXP_PALETTE;
  return highlightRegExp(literal, (text, shade) => paint(text, palette[Math.max(shade, 0) % palette.length]));
}
regexp.colors = [...REGEXP_PALETTE];

export const styles: Record<string, string | ((text: string) => string)> = Object.assign(Object.create(null), {
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp,
  module: 'underline',
});

export function withColor(text: string, style: string): string {
  const color = styles[style];
  return typeof color === 'function' ? color(text) : paint(text, color);
}

export function withoutColor(text: string): string {
  return text;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches escape sequences
const COLOR_CODE = /\x1b\[\d\d?m/g;

export function unpaint(text: string): string {
  return text.replace(COLOR_CODE, '');
}
