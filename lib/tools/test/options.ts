// The options of a test or hook, and of a whole run.

import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { checkAbortSignal, checkNumber, checkStringArray, checkUint32 } from '../../core/errors/validate';
import { optionEnabled, optionValue, optionValues } from '../../core/library/options';
import { MAX_DELAY } from '../../core/loop/timers';
import type { CoverageRun } from './coverage/run';

export interface Limits {
  timeout?: number | null;
  signal?: AbortSignal;
}

export interface TestOptions extends Limits {
  concurrency?: number | boolean | null;
  expectFailure?: unknown;
  only?: boolean;
  plan?: number;
  skip?: string | boolean;
  tags?: string[];
  todo?: string | boolean;
}

export interface Settings {
  /** Run only what is marked `only`, even if nothing is. */
  only: boolean;
  namePatterns: RegExp[];
  skipPatterns: RegExp[];
  timeout: number;
  forceExit: boolean;
}

export interface ExpectedFailure {
  label: string | true;
  match?: unknown;
}

export function checkLimits({ timeout, signal }: Limits): void {
  checkAbortSignal(signal, 'options.signal');
  if ((timeout ?? Infinity) !== Infinity) checkNumber(timeout, 'options.timeout', 0, MAX_DELAY);
}

/** `true` stands for `most`. */
export function parseConcurrency(value: unknown, most: number): number | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === 'boolean') return value ? most : 1;
  if (typeof value !== 'number') throw ERR_INVALID_ARG_TYPE('options.concurrency', ['boolean', 'number'], value);
  checkUint32(value, 'options.concurrency', 1);
  return value;
}

/** The reason for `skip` or `todo`, true if there is none, or undefined if it is off. */
export function parseReason(value: unknown): string | true | undefined {
  if (typeof value === 'string') return value || true;
  return value ? true : undefined;
}

export function parseExpectedFailure(value: unknown): ExpectedFailure | undefined {
  if (value === undefined || value === null || value === false) return undefined;
  if (typeof value === 'function' || value instanceof RegExp || value instanceof Error)
    return { label: true, match: value };
  if (typeof value !== 'object') return { label: parseReason(value) ?? true };
  const keys = Object.keys(value);
  if (keys.length === 0) throw ERR_INVALID_ARG_VALUE('options.expectFailure', value, 'must not be an empty object');
  if (keys.some((key) => key !== 'label' && key !== 'match')) return { label: true, match: value };
  const { label, match } = value as ExpectedFailure;
  return { label: label || true, match };
}

export function parseTags(own: unknown = [], inherited: readonly string[] = []): readonly string[] {
  checkStringArray(own, 'options.tags');
  return Object.freeze([...new Set([...inherited, ...own.map((tag) => tag.toLowerCase())])]);
}

/** Takes regular expressions, their sources, or literals such as "/name/i". */
export function parsePatterns(patterns: unknown, name: string): RegExp[] {
  return [patterns ?? []].flat().map((pattern, index) => {
    if (pattern instanceof RegExp) return pattern;
    if (typeof pattern !== 'string') throw ERR_INVALID_ARG_TYPE(`${name}[${index}]`, ['string', 'RegExp'], pattern);
    const [, source = pattern, flags] = /^\/(.*)\/([a-z]*)$/.exec(pattern) ?? [];
    try {
      return new RegExp(source, flags);
    } catch (error) {
      throw ERR_INVALID_ARG_VALUE(name, pattern, `is an invalid regular expression. ${(error as Error).message}`);
    }
  });
}

export function settingsFromFlags(): Settings {
  const timeout = Number(optionValue('--test-timeout') ?? 0);
  checkNumber(timeout, '--test-timeout', 0, MAX_DELAY);
  return {
    only: optionEnabled('--test-only'),
    namePatterns: parsePatterns(optionValues('--test-name-pattern'), '--test-name-pattern'),
    skipPatterns: parsePatterns(optionValues('--test-skip-pattern'), '--test-skip-pattern'),
    timeout: timeout || Infinity,
    forceExit: optionEnabled('--test-force-exit'),
  };
}

/** The coverage that --experimental-test-coverage has started. */
export function coverageFromFlags(): CoverageRun | undefined {
  return optionEnabled('--experimental-test-coverage') ? require(import('./coverage/run')).startedByFlags : undefined;
}
