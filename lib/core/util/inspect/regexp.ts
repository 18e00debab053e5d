// Colours a regular expression. Each kind of token has a shade, and each group shifts the shades by one.

const enum Shade {
  Delimiter,
  Bracket,
  Literal,
  Wildcard,
  Operator,
}

const BRACED_ESCAPE = /(\\[pPu]\{)([^}]*)(\})/y;
const NAMED_REFERENCE = /(\\k<)([^>]*)(>)/y;
const GROUP_NAME = /(\?<)([^>]*)(>)/y;
const GROUP_KIND = /\?(?:[:=!]|<[=!]|(?!<))/y;
const REPETITION = /\{(?=,?\d)(\d*)(,?)(\d*)\}/y;
const ATOM = /\\x..|\\[pPu]\{|\\?./sy;

export function highlightRegExp(literal: string, paint: (text: string, shade: number) => string): string {
  const end = literal.lastIndexOf('/');
  const source = literal.slice(1, end);
  let output = '';
  let at = 0;
  let nesting = 0;

  const emit = (text: string, shade: number) => {
    if (text) output += paint(text, nesting + shade);
  };
  const take = (pattern: RegExp) => {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) at = pattern.lastIndex;
    return match;
  };
  const takeEnclosed = (pattern: RegExp, shade: number) => {
    const match = take(pattern);
    for (const [i, part] of match?.slice(1).entries() ?? []) emit(part, shade + (i % 2));
    return match !== null;
  };
  const takeAtom = () => (take(ATOM) as RegExpExecArray)[0];

  const characterClass = () => {
    const first = at;
    while (at < source.length && source[at] !== ']') {
      if (takeEnclosed(BRACED_ESCAPE, Shade.Literal)) continue;
      const isRange = source[at] === '-' && at > first && source[at + 1] !== ']';
      emit(takeAtom(), isRange ? Shade.Wildcard : Shade.Literal);
    }
    emit(source.charAt(at++), Shade.Bracket);
  };

  emit('/', Shade.Delimiter);
  while (at < source.length) {
    if (takeEnclosed(BRACED_ESCAPE, Shade.Bracket) || takeEnclosed(NAMED_REFERENCE, Shade.Delimiter)) continue;
    const repetition = take(REPETITION);
    if (repetition) {
      emit('{', Shade.Bracket);
      for (const part of repetition.slice(1)) emit(part, part === ',' ? Shade.Literal : Shade.Wildcard);
      emit('}', Shade.Bracket);
      continue;
    }
    const atom = takeAtom();
    if (atom === ')') nesting--;
    if ('()['.includes(atom)) emit(atom, Shade.Bracket);
    else if ('^$|*+?,'.includes(atom)) emit(atom, Shade.Operator);
    else emit(atom, atom === '.' ? Shade.Wildcard : Shade.Literal);

    if (atom === '[') characterClass();
    if (atom === '(') {
      const kind = take(GROUP_KIND);
      if (kind) emit(kind[0], kind[0] === '?' ? Shade.Literal : Shade.Bracket);
      else takeEnclosed(GROUP_NAME, Shade.Bracket);
      nesting++;
    }
  }
  emit('/', Shade.Delimiter);
  emit(literal.slice(end + 1), Shade.Bracket);
  return output;
}
