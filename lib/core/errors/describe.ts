// The wording that argument errors share.

import { lazy } from '../library/lazy';

const util = lazy(() => require(import('../util/inspect')));

export function inspectValue(value: unknown, options?: object): string {
  return util().inspect(value, options);
}

/** "a", "a or b", "a, b, or c". */
export function joinWords(words: readonly string[], conjunction: 'and' | 'or'): string {
  if (words.length < 3) return words.join(` ${conjunction} `);
  return `${words.slice(0, -1).join(', ')}, ${conjunction} ${words.at(-1)}`;
}

/** What follows "Received" in an error about a type. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return `${value}`;
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const hasName = value.constructor && 'name' in value.constructor;
    return hasName ? `an instance of ${value.constructor.name}` : inspectValue(value, { depth: -1 });
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspectValue(value)})`;
  const shown = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${shown.includes("'") ? JSON.stringify(shown) : `'${shown}'`})`;
}

export function argumentOrProperty(name: string): string {
  return name.includes('.') ? 'property' : 'argument';
}

const TYPEOF_NAMES = new Set('string function number object Function Object boolean bigint symbol'.split(' '));

/** "of type string or an instance of Buffer". */
export function describeExpected(expected: string | readonly string[]): string {
  const {
    types = [],
    classes = [],
    others = [],
  } = Object.groupBy([expected].flat(), (name) => {
    if (TYPEOF_NAMES.has(name)) return 'types';
    return /^[A-Z][a-zA-Z0-9]*$/.test(name) ? 'classes' : 'others';
  });
  let primitives = types.map((name) => name.toLowerCase());
  if (classes.length > 0 && primitives.includes('object')) {
    primitives = primitives.filter((name) => name !== 'object');
    classes.push('Object');
  }

  const phrases: string[] = [];
  if (primitives.length > 0)
    phrases.push(`${primitives.length > 1 ? 'one ' : ''}of type ${joinWords(primitives, 'or')}`);
  if (classes.length > 0) phrases.push(`an instance of ${joinWords(classes, 'or')}`);
  if (others.length > 1) phrases.push(`one of ${joinWords(others, 'or')}`);
  else if (others.length === 1) phrases.push(/[A-Z]/.test(others[0]) ? `an ${others[0]}` : others[0]);
  return phrases.join(' or ');
}

/** Large integers get separators: 4_294_967_296. */
export function describeNumber(value: unknown): string {
  const isWhole = typeof value === 'bigint' || Number.isInteger(value);
  if (!isWhole || Math.abs(Number(value)) <= 2 ** 32) return inspectValue(value);
  const grouped = String(value).replace(/(?<=[^-])(?=(.{3})+$)/g, '_');
  return typeof value === 'bigint' ? `${grouped}n` : grouped;
}
