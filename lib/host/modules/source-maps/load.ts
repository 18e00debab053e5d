// Reads source maps, and applies them to stack traces. A map that is missing or broken is no map.

import { stackExtras } from '../../../core/errors/stack';
import { lazy } from '../../../core/library/lazy';
import { URL } from '../../../core/url/url';
import { readSource, urlToPath } from '../../../native/resolver';
import { readDataUrl } from '../esm/read';
import { sourceText } from '../hooks';
import { pathOrUrl } from '../resolving';
import { findSourceMap } from './registry';
import { type Payload, SourceMap } from './source-map';

function originalPlace(file: string, line: number, column: number): string | undefined {
  if (!process.sourceMapsEnabled) return undefined;
  const {
    originalSource,
    originalLine = 0,
    originalColumn = 0,
  } = findSourceMap(file)?.findEntry(line - 1, column - 1) ?? {};
  if (!originalSource) return undefined;
  const original = originalSource.startsWith('file:///') ? pathOrUrl(originalSource) : originalSource;
  return `${original}:${originalLine + 1}:${originalColumn + 1}`;
}

function makeSourcesAbsolute(payload: Payload, base: string): void {
  const root = payload.sourceRoot?.replace(/[^/]$/, '$&/') ?? '';
  payload.sources &&= payload.sources.map((source) => URL.parse(root + source, base)?.href ?? source);
  if (root) payload.sourceRoot = '';
  for (const { map } of payload.sections ?? []) makeSourcesAbsolute(map, base);
}

function unlessBroken<T>(make: () => T): T | undefined {
  try {
    return make();
  } catch {
    return undefined;
  }
}

export function lineLengths(source: string): number[] {
  return source.split(/[\n\u2028\u2029]/).map((line) => line.length);
}

/** Reads a map now, as it may be replaced on disk, and parses it on demand. One that is inline has no `url`. */
export function readSourceMap(reference: string, moduleUrl: string): { url?: string; parse(): Payload | undefined } {
  const inline = reference.startsWith('data:');
  const base = (!inline && URL.parse(reference, moduleUrl)?.href) || moduleUrl;
  const saved = inline ? undefined : unlessBroken(() => readSource(urlToPath(base)));
  const parse = () =>
    unlessBroken(() => {
      const payload = JSON.parse(inline ? sourceText(readDataUrl(reference, 'json').source ?? '') : (saved ?? ''));
      makeSourcesAbsolute(payload, base);
      return payload;
    });
  return { url: inline ? undefined : reference, parse };
}

/** Returns a function that gives the map when it is needed. */
export function loadSourceMap(reference: string, moduleUrl: string, source: string): () => SourceMap | undefined {
  stackExtras.originalPlace = originalPlace;
  const { parse } = readSourceMap(reference, moduleUrl);
  const parsed = lazy(() => ({
    map: unlessBroken(() => new SourceMap(parse(), { lineLengths: lineLengths(source) })),
  }));
  return () => parsed().map;
}
