import { ERR_INVALID_ARG_VALUE } from '../errors/common';

const MAX_ALTERNATIVES = 100_000;
const SEQUENCE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;

/** Splits the bracketed list that opens at `open`. Gives nothing if it never closes. */
export function splitList(text: string, open: number, brackets: string, separator: string) {
  const items: string[] = [];
  for (let at = open + 1, start = at, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === brackets[0]) depth++;
    else if (depth > 0 && character === brackets[1]) depth--;
    else if (depth === 0 && (character === separator || character === brackets[1])) {
      items.push(text.slice(start, at));
      if (character !== separator) return { items, end: at + 1 };
      start = at + 1;
    }
  }
  return undefined;
}

/** "1..3", "01..10..3" or "a..e". */
function* sequence([, first, last, firstLetter, lastLetter, stride]: RegExpExecArray): Generator<string> {
  const [from, to] = firstLetter
    ? [firstLetter.charCodeAt(0), lastLetter.charCodeAt(0)]
    : [Number(first), Number(last)];
  const step = (Number(stride) || 1) * (from <= to ? 1 : -1);
  const width = /^0\d/.test(first) || /^0\d/.test(last) ? Math.max(first.length, last.length) : 0;
  for (let value = from; step > 0 ? value <= to : value >= to; value += step) {
    yield firstLetter ? String.fromCharCode(value) : String(value).padStart(width, '0');
  }
}

function* expansions(pattern: string, from: number): Generator<string> {
  for (let open = pattern.indexOf('{', from); open >= 0; open = pattern.indexOf('{', open + 1)) {
    const list = splitList(pattern, open, '{}', ',');
    const range = list?.items.length === 1 && SEQUENCE.exec(list.items[0]);
    if (!list || (list.items.length === 1 && !range)) continue;
    for (const item of range ? sequence(range) : list.items) {
      yield* expansions(pattern.slice(0, open) + item + pattern.slice(list.end), open);
    }
    return;
  }
  yield pattern;
}

/** "a{b,c}" gives "ab" and "ac". */
export function expandBraces(pattern: string): string[] {
  const all = expansions(pattern, 0)
    .take(MAX_ALTERNATIVES + 1)
    .toArray();
  if (all.length > MAX_ALTERNATIVES)
    throw ERR_INVALID_ARG_VALUE('pattern', pattern, `has over ${MAX_ALTERNATIVES} alternatives`);
  return all;
}
