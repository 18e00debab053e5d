// t.assert: the assertions of node:assert, counted towards the test's plan.

import { type AnyFunction, checkFunction, checkString } from '../../core/errors/validate';
import { AssertionError } from '../assert/assertion-error';
import { callSource } from '../assert/call-source';
import { assert } from '../assert/public';
import type { TestContext } from './context';
import { fileSnapshot, snapshot } from './snapshots';

const NOT_ASSERTIONS = new Set(['Assert', 'AssertionError', 'options', 'strict']);
const custom = new Map<string, AnyFunction>();

export function register(name: unknown, fn: unknown): void {
  checkString(name, 'name');
  checkFunction(fn, 'fn');
  custom.set(name, fn);
}

const startsHere = ({ stack }: Error) => /^ {4}at .*/m.exec(`${stack}`)?.[0].includes(module.id);

export function assertionsFor(context: TestContext, count: () => void): object {
  const standard = Object.entries({ ...assert, snapshot, fileSnapshot }).filter(([name]) => !NOT_ASSERTIONS.has(name));
  const assertions = Object.create(null);
  for (const [name, fn] of [...standard, ...custom]) {
    assertions[name] = function counted(...args: unknown[]) {
      count();
      // ok() quotes its caller, which would be this function.
      const source = fn === assert.ok && args.length === 1 && !args[0] && callSource(counted);
      if (source) args.push(`The expression evaluated to a falsy value:\n\n  ${source}\n`);
      try {
        return Reflect.apply(fn as AnyFunction, custom.has(name) || fn === snapshot ? context : assert, args);
      } catch (error) {
        // Its stack would begin here.
        if (error instanceof AssertionError && startsHere(error)) Error.captureStackTrace(error, counted);
        throw error;
      }
    };
  }
  return assertions;
}
