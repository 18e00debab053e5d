// V8's counts, as NODE_V8_COVERAGE has them, and how those of several processes add up.

import type { Payload } from '../../../host/modules/source-maps/source-map';
import { type Line, linesIn } from './lines';

export interface Range {
  startOffset: number;
  endOffset: number;
  count: number;
  /** One process missed it, and another ran it as often as its surroundings, so it is no branch of its own. */
  isPlain?: boolean;
}

export interface FunctionCounts {
  functionName: string;
  isBlockCoverage: boolean;
  /** The whole function, and then each block that ran another number of times than the one around it. */
  ranges: Range[];
}

export interface MapEntry {
  data: Payload | null;
  lineLengths: number[];
}

export interface CoverageFile {
  result: { url: string; functions: FunctionCounts[] }[];
  'source-map-cache'?: Record<string, MapEntry | undefined>;
}

const keyOf = ({ startOffset, endOffset }: Range) => `${startOffset}-${endOffset}`;
const outerFirst = (a: Range, b: Range) => a.startOffset - b.startOffset || b.endOffset - a.endOffset;

/** The count that `ranges` give to each of `wanted`: that of the innermost one around it. Both are in order. */
function countsAt(wanted: Range[], ranges: Range[]): number[] {
  const open: Range[] = [];
  let next = 0;
  return wanted.map(({ startOffset, endOffset }) => {
    while (next < ranges.length && ranges[next].startOffset <= startOffset) open.push(ranges[next++]);
    while (open.length > 0 && (open.at(-1) as Range).endOffset <= startOffset) open.pop();
    return open.findLast((range) => range.endOffset >= endOffset)?.count ?? 0;
  });
}

function addRanges(first: Range[], second: Range[]): Range[] {
  const all = [...new Map([...first, ...second].map((range) => [keyOf(range), range])).values()].sort(outerFirst);
  const [inFirst, inSecond] = [countsAt(all, first), countsAt(all, second)];
  const branchesOf = (ranges: Range[]) =>
    new Map(ranges.filter(({ isPlain }) => !isPlain).map((range) => [keyOf(range), range.count]));
  const [firstBranches, secondBranches] = [branchesOf(first), branchesOf(second)];
  return all.map((range, at) => {
    const count = inFirst[at] + inSecond[at];
    const own = [firstBranches, secondBranches].flatMap((branches) => branches.get(keyOf(range)) ?? []);
    const isBranch = at === 0 || count === 0 || own.length === 2 || own[0] > 0;
    return { ...range, count, isPlain: !isBranch };
  });
}

const outerFunctionFirst = (a: FunctionCounts, b: FunctionCounts) => outerFirst(a.ranges[0], b.ranges[0]);

/** By line number: the count of the innermost range that has the whole line. */
function countLines(lines: Line[], functions: FunctionCounts[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const range of functions.toSorted(outerFunctionFirst).flatMap(({ ranges }) => ranges)) {
    for (const { number, start, end } of linesIn(lines, range))
      if (range.startOffset <= start && end <= range.endOffset) counts.set(number, range.count);
  }
  return counts;
}

/** The functions and lines of one script. */
export class ScriptCounts {
  readonly #functions = new Map<string, FunctionCounts>();
  readonly #lineCounts = new Map<number, number>();

  constructor(readonly lines: Line[]) {}

  add(functions: FunctionCounts[]): void {
    // Ranges of different processes may overlap in part, so a line's count cannot be read from their sum.
    for (const [number, count] of countLines(this.lines, functions))
      this.#lineCounts.set(number, (this.#lineCounts.get(number) ?? 0) + count);
    for (const added of functions) {
      const key = `${keyOf(added.ranges[0])} ${added.functionName}`;
      const known = this.#functions.get(key);
      this.#functions.set(key, {
        functionName: added.functionName,
        isBlockCoverage: added.isBlockCoverage || Boolean(known?.isBlockCoverage),
        ranges: known ? addRanges(known.ranges, added.ranges) : added.ranges,
      });
    }
  }

  /** Each comes after those around it. */
  get functions(): FunctionCounts[] {
    return [...this.#functions.values()].sort(outerFunctionFirst);
  }

  /** One for each line. */
  get lineCounts(): number[] {
    // A closing brace counts as its block does, even if every process left that block early.
    const ofBlocks = countLines(this.lines, this.functions);
    return this.lines.map(
      // An empty line that no range reaches has nothing to miss.
      ({ number, start, end, isBrace }) =>
        (isBrace ? ofBlocks : this.#lineCounts).get(number) ?? (start === end ? 1 : 0),
    );
  }
}
