// The tokenizer of the URL Pattern standard, https://urlpattern.spec.whatwg.org/, which this folder follows.

import { defineError } from '../../errors/define';

export const invalidPattern = defineError(
  'ERR_INVALID_URL_PATTERN',
  TypeError,
  (problem: string) => `Failed to construct URLPattern: ${problem}`,
);

export type TokenType = '{' | '}' | '*' | 'modifier' | 'regexp' | 'name' | 'char' | 'escaped' | 'invalid' | 'end';

export interface Token {
  type: TokenType;
  index: number;
  value: string;
}

const NAME = /[$_\p{ID_Start}][$\p{ID_Continue}]*/uy;
const CODE_POINT = /./suy;
const PUNCTUATION: Record<string, TokenType> = { '{': '{', '}': '}', '*': '*', '+': 'modifier', '?': 'modifier' };

function matchAt(expression: RegExp, text: string, index: number): string | undefined {
  expression.lastIndex = index;
  return expression.exec(text)?.[0];
}

/** The text from `start` to its closing parenthesis. It must be ASCII, and have no group that begins without "(?". */
function regexpAt(text: string, start: number): string | undefined {
  if (text[start] === '?') return undefined;
  for (let i = start, depth = 1; i < text.length; i++) {
    const character = text[i];
    if (character === '\\') i++;
    if (!(text.charCodeAt(i) < 0x80)) return undefined;
    if (character === ')' && --depth === 0) return text.slice(start, i) || undefined;
    if (character === '(') {
      if (text[i + 1] !== '?') return undefined;
      depth++;
    }
  }
  return undefined;
}

/** The type and value of the token at `index`, and how many characters it has beside its value. */
function tokenAt(text: string, index: number): [type: TokenType, value: string | undefined, marks: number] {
  const character = text[index];
  if (character === '\\') return ['escaped', matchAt(CODE_POINT, text, index + 1), 1];
  if (character === ':') return ['name', matchAt(NAME, text, index + 1), 1];
  if (character === '(') return ['regexp', regexpAt(text, index + 1), 2];
  return [PUNCTUATION[character] ?? 'char', matchAt(CODE_POINT, text, index), 0];
}

export function tokenize(text: string, policy: 'strict' | 'lenient'): Token[] {
  const tokens: Token[] = [];
  for (let index = 0; index < text.length; ) {
    const [type, value, marks] = tokenAt(text, index);
    if (value === undefined && policy === 'strict') throw invalidPattern(`unexpected "${text[index]}" in "${text}"`);
    tokens.push(value === undefined ? { type: 'invalid', index, value: text[index] } : { type, index, value });
    index += value === undefined ? 1 : value.length + marks;
  }
  tokens.push({ type: 'end', index: text.length, value: '' });
  return tokens;
}
