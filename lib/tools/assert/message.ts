// The wording of a failed comparison.

import { inspect } from '../../core/util/inspect';
import { enumerableKeys, isError, isObject } from '../../core/util/kind';
import type { Failure } from './assertion-error';
import { characterDiff, lineDiff, sideBySide, usesColors } from './render-diff';

const SAME_STRUCTURE = 'Values have same structure but are not reference-equal:';
const DIFF_HEADINGS = new Map([
  ['strictEqual', 'Expected values to be strictly equal:'],
  ['deepStrictEqual', 'Expected values to be strictly deep-equal:'],
  ['partialDeepStrictEqual', 'Expected values to be partially and strictly deep-equal:'],
]);

// Up to this many characters in all, two values go on one line.
const SHORT_PAIR = 12;
const MOST_LINES = 50;
const LINES_KEPT = 46;
const MOST_CHARACTERS = 512;

function show(value: unknown): string {
  return inspect(value, {
    compact: false,
    sorted: true,
    getters: true,
    depth: 1000,
    maxArrayLength: Infinity,
    customInspect: false,
    showHidden: false,
    showProxy: false,
  });
}

// Two errors always differ in their stacks, which would bury the real difference.
function withoutStack(error: Error, depth = 0): Error {
  const copy = Object.create(Object.getPrototypeOf(error));
  for (const key of enumerableKeys(error)) {
    const value = Reflect.get(error, key);
    if (key !== 'stack') Object.defineProperty(copy, key, { value, enumerable: true, configurable: true });
  }
  for (const key of ['name', 'message'] as const) Object.defineProperty(copy, key, { value: error[key] });
  if (Object.hasOwn(error, 'cause')) {
    const { cause } = error;
    Object.defineProperty(copy, 'cause', {
      value: isError(cause) && depth < MOST_LINES ? withoutStack(cause, depth + 1) : cause,
    });
  }
  return copy;
}

function isReference(value: unknown): boolean {
  return Object(value) === value;
}

function difference({ actual, expected, operator, diff }: Failure, custom: string | undefined): string {
  const byReference =
    operator === 'strictEqual' && isReference(actual) && typeof actual === typeof expected && expected !== null;
  const heading =
    custom ||
    (byReference ? 'Expected "actual" to be reference-equal to "expected":' : DIFF_HEADINGS.get(operator as string));
  const [left, right] = [show(actual), show(expected)];

  if (!left.includes('\n') && !right.includes('\n') && !(isObject(actual) && isObject(expected))) {
    const strings = [actual, expected].filter((value) => typeof value === 'string').length;
    const areZeros = actual === 0 && expected === 0;
    if (left.length + right.length - 2 * strings <= SHORT_PAIR && !areZeros)
      return `${heading}\n\n${left} !== ${right}\n`;
    return `${heading}\n${strings === 2 && usesColors() ? characterDiff(left, right) : sideBySide(left, right)}\n`;
  }
  if (left !== right) return `${heading}\n${lineDiff(left, right, isObject(actual))}\n`;
  const lines = left.split('\n');
  if (lines.length <= MOST_LINES || diff === 'full') return `${custom || SAME_STRUCTURE}\n\n${left}\n`;
  return `${custom || SAME_STRUCTURE}\n\n... Skipped lines\n${lines.slice(0, MOST_LINES).join('\n')}\n...}\n`;
}

function unwantedSameness({ actual, operator, diff }: Failure): string {
  let heading = 'Expected "actual" not to be strictly deep-equal to:';
  if (operator === 'notStrictEqual') {
    heading = isReference(actual)
      ? 'Expected "actual" not to be reference-equal to "expected":'
      : 'Expected "actual" to be strictly unequal to:';
  }
  const lines = show(actual).split('\n');
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  const shown = lines.length > MOST_LINES && diff !== 'full' ? [...lines.slice(0, LINES_KEPT), '...'] : lines;
  return `${heading}\n\n${shown.join('\n')}\n`;
}

function looseComparison({ actual, expected, operator, diff }: Failure): string {
  const cut = (text: string, limit: number) =>
    text.length > limit && diff !== 'full' ? `${text.slice(0, limit - 3)}...` : text;
  const whole = [show(actual), show(expected)];
  if (operator === 'notDeepEqual' && whole[0] === whole[1]) {
    return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${whole[0]}`, 2 * MOST_CHARACTERS);
  }
  const [left, right] = whole.map((text) => cut(text, MOST_CHARACTERS));
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual') return `${left} ${operator} ${right}`;
  const not = operator === 'deepEqual' ? '' : 'not ';
  return `Expected values ${not}to be loosely deep-equal:\n\n${left}\n\nshould ${not}loosely deep-equal\n\n${right}`;
}

export function messageFor(given: Failure): string {
  const { message, actual, expected, operator, diff } = given;
  const custom = message === undefined || message === null ? undefined : String(message);
  const showsDiff = DIFF_HEADINGS.has(operator as string);
  if (custom !== undefined && !showsDiff) return custom;

  const failure =
    isError(actual) && isError(expected)
      ? { operator, diff, actual: withoutStack(actual), expected: withoutStack(expected) }
      : given;
  if (showsDiff) return difference(failure, custom);
  return operator === 'notStrictEqual' || operator === 'notDeepStrictEqual'
    ? unwantedSameness(failure)
    : looseComparison(failure);
}
