// Shows a crash at the line that the author wrote, and not at the one that was made from it.

import { readSource } from '../../../native/resolver';
import { pathOrUrl } from '../resolving';
import { findSourceMap } from './registry';

const EXCERPT = /^(.*):(\d+)\n(.*)\n([ \t]*)(\^+)\n/;

const lineOf = (source: string, index: number): string | undefined => source.split(/\r?\n/)[index];

/** An excerpt is a place, its line, and carets. May throw if the original cannot be read. */
export function originalExcerpt(excerpt: string): string {
  const [, file, line, shown, indent, carets] = EXCERPT.exec(excerpt) ?? [];
  if (!file) return excerpt;
  const map = findSourceMap(file);
  if (!map) {
    // Stripping types changes no line's length.
    const typed = /\.[cm]?ts$/.test(file) ? lineOf(readSource(pathOrUrl(file)), Number(line) - 1) : undefined;
    return typed?.length === shown.length ? `${file}:${line}\n${typed}\n${indent}${carets}\n` : excerpt;
  }
  const { originalSource, originalLine = 0, originalColumn } = map.findEntry(Number(line) - 1, indent.length);
  if (!originalSource) return excerpt;
  const { sources = [], sourcesContent = [] } = map.payload;
  const name = pathOrUrl(originalSource);
  const text = lineOf(sourcesContent[sources.indexOf(originalSource)] ?? readSource(name), originalLine);
  if (text === undefined) return excerpt;
  return `${name}:${originalLine + 1}\n${text}\n${text.slice(0, originalColumn).replace(/[^\t]/g, ' ')}^\n`;
}
