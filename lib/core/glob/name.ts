// One segment of a glob, as a RegExp: V8 compiles that to machine code, and names are already strings.

import { splitList } from './braces';

const STAR = '[^]*';
const SET = /\[([!^]?)(\]?(?:\[:\w+:\]|[^\]])*)\]/uy;
const SET_MEMBER = /\[:(\w+):\]|(.)(?:-(.))?/gsu;

const CLASSES = new Map(
  Object.entries({
    alnum: '\\p{L}\\p{Nl}\\p{Nd}',
    alpha: '\\p{L}\\p{Nl}',
    ascii: '\\x00-\\x7f',
    blank: '\\p{Zs}\\t',
    cntrl: '\\p{Cc}',
    digit: '\\p{Nd}',
    graph: '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}',
    lower: '\\p{Ll}',
    print: '\\P{C}',
    punct: '\\p{P}',
    space: '\\s',
    upper: '\\p{Lu}',
    word: '\\p{L}\\p{Nl}\\p{Nd}\\p{Pc}',
    xdigit: 'A-Fa-f0-9',
  }),
);

const codeOf = (character: string) => character.codePointAt(0) ?? 0;
const quote = (character: string) => `\\u{${codeOf(character).toString(16)}}`;

function setSource(negation: string, members: string): string {
  const inside = members.replace(SET_MEMBER, (_, name, first, last = first) => {
    if (name) return CLASSES.get(name) ?? '';
    return codeOf(first) <= codeOf(last) ? `${quote(first)}-${quote(last)}` : '';
  });
  return `[${negation ? '^' : ''}${inside}]`;
}

/** RegExp source for each piece of `glob`. `following` is the source of what comes after it. */
function pieces(glob: string, following: string): string[] {
  const result: string[] = [];
  for (let at = 0; at < glob.length; ) {
    const character = String.fromCodePoint(glob.codePointAt(at) ?? 0);
    const group = glob[at + 1] === '(' && '?*+@!'.includes(character) && splitList(glob, at + 1, '()', '|');
    if (group) {
      const rest = pieces(glob.slice(group.end), following);
      const after = rest.join('') + following;
      const choices = `(?:${group.items.map((item) => pieces(item, after).join('')).join('|')})`;
      const source = character === '!' ? `(?!${choices}${after}$)${STAR}` : choices + character.replace('@', '');
      return [...result, source, ...rest];
    }
    SET.lastIndex = at;
    const set = SET.exec(glob);
    if (set?.[2]) {
      result.push(setSource(set[1], set[2]));
      at = SET.lastIndex;
      continue;
    }
    if (character !== '*') result.push(character === '?' ? '[^]' : quote(character));
    else if (result.at(-1) !== STAR) result.push(STAR);
    at += character.length;
  }
  return result;
}

/** What lies between two stars is settled by its first occurrence, so "*a*a*a*b" never backtracks. */
function withoutBacktracking(source: string): string {
  const runs = source.split(STAR);
  if (runs.length < 3) return source;
  const middle = runs.slice(1, -1).map((run, i) => `(?=(${STAR}?${run}))\\${i + 1}`);
  return runs[0] + middle.join('') + STAR + runs.at(-1);
}

/** A segment without wildcards comes back as it is. Only a literal dot matches a leading one, unless `dot` is set. */
export function compileName(glob: string, dot: boolean): string | RegExp {
  if (!/[*?[(]/.test(glob)) return glob;
  const source = pieces(glob, '').join('');
  const mayBeHidden = dot || /^(?:\.|\[\.\]|[?*+@]\((?:[^)]*\|)?\.)/.test(glob);
  const guard = mayBeHidden ? '(?!\\.{0,2}$)' : '(?!\\.|$)';
  return new RegExp(`^${guard}${source.includes('(') ? source : withoutBacktracking(source)}$`, 'u');
}
