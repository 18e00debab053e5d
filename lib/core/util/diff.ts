// The shortest edit script, from Myers, "An O(ND) Difference Algorithm and Its Variations" (1986).

import { checkString, checkStringArray } from '../errors/validate';

/** 1 is only in the first sequence, -1 only in the second, and 0 in both. */
export type Edit = [side: -1 | 0 | 1, item: string];

type Items = ArrayLike<string>;

// Memory grows with the square of the edits. After this many, the search starts again from the
// furthest point it reached, so the script is still right but may not be the shortest.
const EDITS_PER_SEARCH = 2048;

// Round d holds, for each way to make d edits, how far into the first sequence it gets. In entry i,
// i of those edits drop an item of the first sequence, and the others add one of the second.
function cameByAdding(previous: Int32Array, i: number): boolean {
  return i === 0 || (i < previous.length && previous[i - 1] < previous[i]);
}

function search(a: Items, b: Items, startA: number, startB: number): { rounds: Int32Array[]; end: number } {
  const rounds: Int32Array[] = [];
  for (let d = 0; ; d++) {
    const previous = rounds[d - 1];
    const reach = new Int32Array(d + 1);
    rounds.push(reach);
    let best = { end: 0, progress: -1 };
    for (let i = 0; i <= d; i++) {
      let x = d === 0 ? startA : cameByAdding(previous, i) ? previous[i] : previous[i - 1] + 1;
      let y = x - startA + startB + d - 2 * i;
      for (; x < a.length && y < b.length && a[x] === b[y]; y++) x++;
      reach[i] = x;
      if (x === a.length && y === b.length) return { rounds, end: i };
      if (x <= a.length && y <= b.length && x + y > best.progress) best = { end: i, progress: x + y };
    }
    if (d === EDITS_PER_SEARCH) return { rounds, end: best.end };
  }
}

/** For each step from `a` to `b`, which side it takes an item from. */
function editSides(a: Items, b: Items): Edit[0][] {
  const sides: Edit[0][] = [];
  for (let x = 0, y = 0; x < a.length || y < b.length; ) {
    const { rounds, end } = search(a, b, x, y);
    const backwards: Edit[0][] = [];
    for (let d = rounds.length - 1, i = end; d >= 0; d--) {
      const added = d > 0 && cameByAdding(rounds[d - 1], i);
      const from = d === 0 ? x : added ? rounds[d - 1][i] : rounds[d - 1][i - 1] + 1;
      for (let shared = rounds[d][i] - from; shared > 0; shared--) backwards.push(0);
      if (d > 0) backwards.push(added ? -1 : 1);
      if (!added) i--;
    }
    for (const side of backwards.reverse()) {
      sides.push(side);
      if (side >= 0) x++;
      if (side <= 0) y++;
    }
  }
  return sides;
}

/** Of two items that `normalize` makes the same, the longer is kept. */
export function editScript(a: Items, b: Items, normalize?: (item: string) => string): Edit[] {
  const sides = normalize ? editSides(Array.from(a, normalize), Array.from(b, normalize)) : editSides(a, b);
  let x = 0;
  let y = 0;
  return sides.map((side) => {
    const first = side >= 0 ? a[x++] : '';
    const second = side <= 0 ? b[y++] : '';
    return [side, first.length >= second.length ? first : second];
  });
}

function checkSequence(value: unknown, name: string): asserts value is Items {
  if (Array.isArray(value)) checkStringArray(value, name);
  else checkString(value, name);
}

export function diff(actual: unknown, expected: unknown): Edit[] {
  if (actual === expected) return [];
  checkSequence(actual, 'actual');
  checkSequence(expected, 'expected');
  return editScript(actual, expected);
}
