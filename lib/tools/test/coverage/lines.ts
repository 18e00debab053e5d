// A source's lines, and which of them `node:coverage` comments leave out.

import type { Range } from './counts';

export interface Line {
  /** From 1. */
  number: number;
  start: number;
  /** Before its line break. */
  end: number;
  isIgnored: boolean;
  /** It has nothing but the end of a block. */
  isBrace: boolean;
}

const IGNORE_NEXT = /\/\* node:coverage ignore next (\d+ )?\*\//;
const SWITCH = /\/\* node:coverage (enable|disable) \*\//;

export function linesOf(source: string): Line[] {
  let start = 0;
  let toIgnore = 0;
  let isDisabled = false;
  return source.split(/(?<=\n)/).map((text, index) => {
    const line = {
      number: index + 1,
      start,
      end: start + text.replace(/\r?\n$/, '').length,
      isIgnored: toIgnore > 0 || isDisabled,
      isBrace: text.trim() === '}',
    };
    start += text.length;
    const ignoring = IGNORE_NEXT.exec(text);
    const switched = SWITCH.exec(text)?.[1];
    if (toIgnore > 0) toIgnore--;
    else if (ignoring && !isDisabled) toIgnore = Number(ignoring[1] ?? 1);
    if (switched) [isDisabled, toIgnore] = [switched === 'disable', 0];
    return line;
  });
}

/** The index of the line that has this offset. */
export function indexAt(lines: { start: number }[], offset: number): number {
  let [low, high] = [0, lines.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (lines[middle].start <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Those that have any part in a range. */
export function linesIn(lines: Line[], { startOffset, endOffset }: Range): Line[] {
  return lines.slice(indexAt(lines, startOffset), indexAt(lines, Math.max(startOffset, endOffset - 1)) + 1);
}
