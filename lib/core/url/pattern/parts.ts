// The parts of one component's pattern, such as "/books/:id?", and how they are read from text and written back.

import { invalidPattern, type Token, type TokenType, tokenize } from './tokens';

export interface Part {
  type: 'fixed' | 'regexp' | 'segment' | 'anything';
  /** The text of a fixed part, or the regular expression of any other. */
  value: string;
  modifier: string;
  name: string;
  prefix: string;
  suffix: string;
}

export interface Syntax {
  /** What a named group stops at. */
  delimiter: string;
  /** What belongs to a group that follows it. */
  prefix: string;
}

export const escapeRegExp = (text: string) => text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');
export const escapePattern = (text: string) => text.replace(/[+*?:{}()\\]/g, '\\$&');

export function parseParts(text: string, syntax: Syntax, encode: (text: string) => string): Part[] {
  const tokens = tokenize(text, 'strict');
  const segment = `[^${escapeRegExp(syntax.delimiter)}]+?`;
  const parts: Part[] = [];
  const names = new Set<string>();
  let position = 0;
  let pending = '';
  let nextNumber = 0;

  const take = (type: TokenType) => (tokens[position].type === type ? tokens[position++] : undefined);
  const takeExpression = (name?: Token) => take('regexp') ?? (name ? undefined : take('*'));
  const takeCharacter = () => take('char') ?? take('escaped');

  function takeText(): string {
    let taken = '';
    for (let token = takeCharacter(); token; token = takeCharacter()) taken += token.value;
    return taken;
  }

  function expect(type: TokenType): void {
    if (!take(type)) throw invalidPattern(`unexpected "${tokens[position].value || 'end'}" in "${text}"`);
  }

  function addFixed(value: string, modifier = ''): void {
    if (value) parts.push({ type: 'fixed', value: encode(value), modifier, name: '', prefix: '', suffix: '' });
  }

  function addPending(): void {
    addFixed(pending);
    pending = '';
  }

  function addGroup(prefix: string, named: Token | undefined, expression: Token | undefined, suffix: string): void {
    const modifier = (take('modifier') ?? take('*'))?.value ?? '';
    if (!named && !expression && !modifier) {
      pending += prefix;
      return;
    }
    addPending();
    if (!named && !expression) {
      addFixed(prefix, modifier);
      return;
    }
    const value = !expression ? segment : expression.type === '*' ? '.*' : expression.value;
    const type = value === segment ? 'segment' : value === '.*' ? 'anything' : 'regexp';
    const name = named?.value ?? `${nextNumber++}`;
    if (names.has(name)) throw invalidPattern(`two groups are named "${name}" in "${text}"`);
    names.add(name);
    parts.push({ type, value, modifier, name, prefix: prefix && encode(prefix), suffix: suffix && encode(suffix) });
  }

  while (position < tokens.length) {
    const character = take('char');
    const name = take('name');
    const expression = takeExpression(name);
    if (name || expression) {
      const isPrefix = character?.value === syntax.prefix;
      if (!isPrefix) pending += character?.value ?? '';
      addGroup(isPrefix ? syntax.prefix : '', name, expression, '');
      continue;
    }
    const fixed = character ?? take('escaped');
    if (fixed) {
      pending += fixed.value;
    } else if (take('{')) {
      const prefix = takeText();
      const inner = take('name');
      const innerExpression = takeExpression(inner);
      const suffix = takeText();
      expect('}');
      addGroup(prefix, inner, innerExpression, suffix);
    } else {
      addPending();
      expect('end');
    }
  }
  return parts;
}

/** The regular expression for a part, with one capturing group unless the part is fixed. */
export function expressionOf({ type, value, modifier, ...part }: Part): string {
  if (type === 'fixed') return modifier ? `(?:${escapeRegExp(value)})${modifier}` : escapeRegExp(value);
  const prefix = escapeRegExp(part.prefix);
  const suffix = escapeRegExp(part.suffix);
  // "[^]" is any character, but V8 repeats it wrongly under the "v" flag.
  const body = value === '[^]+?' ? '[\\s\\S]+?' : value;
  const repeats = modifier === '*' || modifier === '+';
  if (!prefix && !suffix) return repeats ? `((?:${body})${modifier})` : `(${body})${modifier}`;
  if (!repeats) return `(?:${prefix}(${body})${suffix})${modifier}`;
  return `(?:${prefix}((?:${body})(?:${suffix}${prefix}(?:${body}))*)${suffix})${modifier === '*' ? '?' : ''}`;
}

const continuesName = (text: string) => /^[$\p{ID_Continue}]/u.test(text);
const isNumbered = (part: Part) => /^\d/.test(part.name);

/** Whether a part needs braces, or else it would be read as one with its neighbour. */
function needsBraces(part: Part, previous: Part | undefined, next: Part | undefined, syntax: Syntax): boolean {
  if (part.suffix || (part.prefix && part.prefix !== syntax.prefix)) return true;
  const endsInName = !isNumbered(part) && part.type === 'segment' && !part.modifier;
  if (endsInName && next && !next.prefix && !next.suffix) {
    if (next.type === 'fixed' ? continuesName(next.value) : isNumbered(next)) return true;
  }
  return !part.prefix && previous?.type === 'fixed' && previous.value.at(-1) === syntax.prefix;
}

export function patternOf(parts: Part[], syntax: Syntax): string {
  const texts = parts.map((part, index) => {
    const { type, value, modifier, name, prefix, suffix } = part;
    if (type === 'fixed') return modifier ? `{${escapePattern(value)}}${modifier}` : escapePattern(value);
    const previous: Part | undefined = parts[index - 1];
    const braces = needsBraces(part, previous, parts[index + 1], syntax);
    const isNamed = !isNumbered(part);
    const mayBeAsterisk = !previous || previous.type === 'fixed' || previous.modifier || braces || prefix;
    let text = escapePattern(prefix) + (isNamed ? `:${name}` : '');
    if (type === 'segment' && isNamed) text += continuesName(suffix) ? '\\' : '';
    else text += type === 'anything' && !isNamed && mayBeAsterisk ? '*' : `(${value})`;
    text += escapePattern(suffix);
    return (braces ? `{${text}}` : text) + modifier;
  });
  return texts.join('');
}
