// Moves the counts of a generated script to the files that its source map names.

import { SourceMap } from '../../../host/modules/source-maps/source-map';
import type { FunctionCounts, MapEntry, Range } from './counts';
import { indexAt, type Line } from './lines';

/** `linesOfOriginal` gives nothing for a file that is left out of the report. */
export function toOriginals(
  functions: FunctionCounts[],
  { data, lineLengths }: MapEntry,
  linesOfOriginal: (url: string) => Line[] | undefined,
): Map<string, FunctionCounts[]> {
  const map = new SourceMap(data);
  let next = 0;
  const generated = lineLengths.map((length) => {
    const start = next;
    next += length + 1;
    return { start, end: start + length };
  });

  /** Where the character at `offset` comes from. */
  function locate(offset: number) {
    const index = indexAt(generated, offset);
    const column = offset - generated[index].start;
    const { originalSource: url, originalLine = 0, originalColumn = 0, ...entry } = map.findEntry(index, column);
    const line = url === undefined ? undefined : linesOfOriginal(url)?.[originalLine];
    if (!line) return undefined;
    const start = Math.min(line.start + originalColumn, line.end);
    const length = entry.generatedLine === index ? column - entry.generatedColumn + 1 : Infinity;
    return { url: url as string, lineStart: line.start, start, end: Math.min(start + length, line.end) };
  }

  function move({ startOffset, endOffset, count }: Range) {
    const last = locate(endOffset - 1);
    // A script often starts with a prologue that has no original.
    const first = locate(startOffset) ?? (startOffset === 0 && last ? { ...last, lineStart: 0, start: 0 } : undefined);
    if (!first || first.url !== last?.url || first.start > last.end) return [];
    // A line on which code ran counts as run, even if it starts with a word that was dropped, such as `export`.
    const start = count > 0 ? first.lineStart : first.start;
    return [{ url: first.url, range: { startOffset: start, endOffset: last.end, count } }];
  }

  const originals = new Map<string, FunctionCounts[]>();
  for (const each of functions) {
    const moved = each.ranges.flatMap(move);
    if (moved.length === 0) continue;
    const ranges = moved.filter(({ url }) => url === moved[0].url).map(({ range }) => range);
    originals.getOrInsert(moved[0].url, []).push({ ...each, ranges });
  }
  return originals;
}
