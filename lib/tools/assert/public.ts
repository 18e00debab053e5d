// The object that scripts get as node:assert. The test runner builds `t.assert` from it.

import { ERR_CONSTRUCT_CALL_REQUIRED } from '../../core/errors/common';
import { checkOneOf } from '../../core/errors/validate';
import { AssertionError } from './assertion-error';
import { exceptionAssertions } from './exceptions';
import { kSettings, type Settings } from './fail';
import { truthiness, valueAssertions } from './values';

const assertions = { ...valueAssertions, ...exceptionAssertions };
const strictForms = {
  equal: assertions.strictEqual,
  notEqual: assertions.notStrictEqual,
  deepEqual: assertions.deepStrictEqual,
  notDeepEqual: assertions.notDeepStrictEqual,
};

function Assert(this: object, options?: Settings & { strict?: boolean }): void {
  if (!new.target) throw ERR_CONSTRUCT_CALL_REQUIRED('Class constructor Assert cannot be invoked without `new`');
  const { diff, skipPrototype, strict = true } = options ?? {};
  if (diff !== undefined) checkOneOf(diff, 'options.diff', ['simple', 'full']);
  Object.defineProperty(this, kSettings, { value: { diff, skipPrototype } });
  Object.assign(this, { AssertionError }, strict && strictForms);
}
Object.assign(Assert.prototype, { ok: truthiness('ok') }, assertions);

const ok = truthiness('ok');
const strict = truthiness('strict');
export const assert = Object.assign(truthiness('assert'), { AssertionError, ok, ...assertions, strict, Assert });
Object.assign(strict, assert, strictForms);
