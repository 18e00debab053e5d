// test(), suite() and their shorthands, for the module and for a test's context.

import type { AnyFunction } from '../../core/errors/validate';
import { fileURLToPath } from '../../core/url/file';
import type { TestOptions } from './options';
import type { Location } from './report';
import type { Definition, Test } from './test';

/** Where `callee` was called from. */
export function callerOf(callee: (...args: never[]) => unknown): Location {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { stackTraceLimit: 1, prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites });
  Error.captureStackTrace(holder, callee);
  const site = holder.stack?.[0];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const name = site?.getFileName();
  if (!site || !name) return {};
  const file = name.startsWith('file:') ? fileURLToPath(name) : name;
  return { line: site.getLineNumber() ?? undefined, column: site.getColumnNumber() ?? undefined, file };
}

export function declarer(kind: Definition['kind'], parent: () => Test) {
  const withOptions = (forced: TestOptions) =>
    function test(...args: unknown[]): Promise<void> {
      const fn = args.find((arg) => typeof arg === 'function') as AnyFunction | undefined;
      const options = args.slice(0, 2).find((arg) => typeof arg === 'object' && arg !== null) as TestOptions;
      const name = (typeof args[0] === 'string' && args[0]) || fn?.name || '<anonymous>';
      return parent().add({ kind, name, fn, options: { ...options, ...forced }, location: callerOf(test) });
    };
  return Object.assign(withOptions({}), {
    expectFailure: withOptions({ expectFailure: true }),
    skip: withOptions({ skip: true }),
    todo: withOptions({ todo: true }),
    only: withOptions({ only: true }),
  });
}
