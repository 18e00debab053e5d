// From V8's counts to the figures of a 'test:coverage' event.

import { pathOrUrl } from '../../../host/modules/resolving';
import { fs } from '../../../io/fs/public';
import { type CoverageFile, type FunctionCounts, type MapEntry, ScriptCounts } from './counts';
import { type Line, linesIn, linesOf } from './lines';
import { toOriginals } from './originals';

export const KINDS = ['Line', 'Branch', 'Function'] as const;
export type Kind = (typeof KINDS)[number];
export type Totals = Record<`total${Kind}Count` | `covered${Kind}Count` | `covered${Kind}Percent`, number>;

export interface FileSummary extends Totals {
  path: string;
  functions: { name: string; count: number; line: number }[];
  branches: { line: number; count: number }[];
  lines: { line: number; count: number }[];
}

export interface Summary {
  workingDirectory: string;
  files: FileSummary[];
  totals: Totals;
  thresholds: Record<Lowercase<Kind>, number>;
}

function totalsOf(count: (kind: Kind) => [total: number, covered: number]): Totals {
  const totals = {} as Totals;
  for (const kind of KINDS) {
    const [total, covered] = count(kind);
    totals[`total${kind}Count`] = total;
    totals[`covered${kind}Count`] = covered;
    totals[`covered${kind}Percent`] = total === 0 ? 100 : (covered / total) * 100;
  }
  return totals;
}

function summarizeFile(path: string, script: ScriptCounts): FileSummary {
  const { lines, lineCounts } = script;
  const functions: FileSummary['functions'] = [];
  const branches: FileSummary['branches'] = [];
  const covered = { Line: 0, Branch: 0, Function: 0 };
  for (const [index, { functionName, isBlockCoverage, ranges }] of script.functions.entries()) {
    for (const range of ranges) {
      const { count } = range;
      const touched = linesIn(lines, range);
      const line = touched[0].number;
      const isCovered = count > 0 || touched.every(({ isIgnored }) => isIgnored);
      if (isBlockCoverage && !range.isPlain) {
        branches.push({ line, count });
        if (isCovered) covered.Branch++;
      }
      const isScriptItself = index === 0 && functionName === '';
      if (range === ranges[0] && !isScriptItself) {
        functions.push({ name: functionName, count, line });
        if (isCovered) covered.Function++;
      }
    }
  }
  const reported = lines.flatMap(({ number, isIgnored }, at) =>
    isIgnored ? [] : { line: number, count: lineCounts[at] },
  );
  covered.Line = lines.length - reported.filter(({ count }) => count === 0).length;
  const all = { Line: lines, Branch: branches, Function: functions };
  return { path, ...totalsOf((kind) => [all[kind].length, covered[kind]]), functions, branches, lines: reported };
}

/** Gathers the files that the processes of a run have written. */
export class Tally {
  readonly #scripts = new Map<string, ScriptCounts>();
  readonly #lines = new Map<string, Line[] | undefined>();

  constructor(
    readonly isWanted: (path: string) => boolean,
    readonly usesSourceMaps: boolean,
  ) {}

  add({ result, 'source-map-cache': maps }: CoverageFile): void {
    for (const { url, functions } of result) {
      if (!url.startsWith('file:')) continue;
      const isOwn = !url.includes('/node_modules/') || this.isWanted(pathOrUrl(url));
      const entry = this.usesSourceMaps && isOwn ? maps?.[url] : undefined;
      for (const [original, moved] of entry ? this.#toOriginals(url, functions, entry) : [[url, functions] as const]) {
        // By path, because a module may be imported under several queries.
        const path = pathOrUrl(original);
        // A loader's module may have no file.
        const lines = this.isWanted(path) && this.#linesOf(path, maps?.[url] !== undefined);
        if (lines) this.#scripts.getOrInsertComputed(path, () => new ScriptCounts(lines)).add(moved);
      }
    }
  }

  summarize(): Pick<Summary, 'files' | 'totals'> {
    const files = [...this.#scripts]
      .map(([path, script]) => summarizeFile(path, script))
      .sort((a, b) => a.path.localeCompare(b.path));
    const sum = (key: keyof Totals) => files.reduce((total, file) => total + file[key], 0);
    return { files, totals: totalsOf((kind) => [sum(`total${kind}Count`), sum(`covered${kind}Count`)]) };
  }

  #toOriginals(script: string, functions: FunctionCounts[], entry: MapEntry): Map<string, FunctionCounts[]> {
    if (!entry.data) throw new Error(`The source map for '${script}' does not exist or is corrupt.`);
    const { sources = [], sourcesContent } = entry.data;
    return toOriginals(functions, entry, (url) => {
      const path = pathOrUrl(url);
      const lines = this.#linesOf(path, true, () => sourcesContent?.[sources.indexOf(url)]);
      if (lines || !this.isWanted(path)) return lines;
      throw new Error(`Cannot find '${url}' imported from the source map for '${script}'`);
    });
  }

  #linesOf(path: string, hasMap: boolean, embedded?: () => string | null | undefined): Line[] | undefined {
    return this.#lines.getOrInsertComputed(path, () => {
      const source = embedded?.() ?? (fs.existsSync(path) ? `${fs.readFileSync(path, 'utf8')}` : undefined);
      // Offsets count a file's byte order mark, unless a source map describes them.
      return source === undefined ? undefined : linesOf(hasMap ? source.replace(/^\uFEFF/, '') : source);
    });
  }
}
