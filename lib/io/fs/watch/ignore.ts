import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE } from '../../../core/errors/common';
import { compileGlob, matchesAny } from '../../../core/glob/pattern';
import { basename } from '../../../core/path/posix';
import { isRegExp } from '../../../core/util/types';

type Predicate = (filename: string) => unknown;

function toPredicate(rule: unknown, name: string): Predicate {
  if (typeof rule === 'function') return rule as Predicate;
  // Unlike test(), search() keeps no state in a global RegExp.
  if (isRegExp(rule)) return (filename) => filename.search(rule) >= 0;
  if (typeof rule !== 'string') throw ERR_INVALID_ARG_TYPE(name, ['string', 'RegExp', 'Function'], rule);
  if (rule === '') throw ERR_INVALID_ARG_VALUE(name, rule, 'must be a non-empty string');
  const patterns = compileGlob(rule, true);
  // A glob without a slash applies at any depth.
  return (filename) => matchesAny(patterns, rule.includes('/') ? filename : basename(filename), true);
}

/** From the `ignore` option of watch(). */
export function toIgnored(option: unknown): Predicate {
  const predicates = Array.isArray(option)
    ? option.map((rule, i) => toPredicate(rule, `options.ignore[${i}]`))
    : [toPredicate(option, 'options.ignore')];
  return (filename) => predicates.some((isIgnored) => isIgnored(filename));
}
