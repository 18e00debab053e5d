import { ERR_INCOMPATIBLE_OPTION_PAIR, ERR_INVALID_RETURN_VALUE } from '../../core/errors/common';
import { type AnyFunction, checkBoolean, checkFunction, checkObject } from '../../core/errors/validate';
import { join } from '../../core/path/posix';
import { isPromise } from '../../core/util/types';
import type { CopyOptions } from '../../native/fs';
import { type Options, pathText, toModeBits, toPath } from './arguments';
import { type Form, type Outcome, perform, runSteps, type Steps, SYNC, step } from './forms';
import { readdir } from './listing';

const DEFAULTS = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

function toCopyOptions(given: Options): CopyOptions {
  const options = { ...DEFAULTS, ...given, mode: toModeBits(given.mode) };
  for (const name of Object.keys(DEFAULTS)) checkBoolean(Reflect.get(options, name), `options.${name}`);
  if (options.dereference && options.verbatimSymlinks)
    throw ERR_INCOMPATIBLE_OPTION_PAIR('dereference', 'verbatimSymlinks');
  return options;
}

/** The walk of native copyTree(), for when JavaScript has a say about each entry. */
function* copyFiltered(
  from: string,
  to: string,
  options: CopyOptions,
  filter: AnyFunction,
  isRoot: boolean,
): Steps<void> {
  const isWanted = yield* step((form) => {
    const answer = filter(from, to);
    if (form === SYNC && isPromise(answer)) throw ERR_INVALID_RETURN_VALUE('boolean', 'filter', answer);
    return answer;
  });
  if (!isWanted) return;
  if (isRoot) yield* step((form) => perform(form, 'prepareCopy', from, to, options));
  const directory = yield* step((form) => perform(form, 'copyEntry', from, to, options));
  if (!directory) return;
  for (const name of (yield* step((form) => readdir(form, from))) as string[]) {
    yield* copyFiltered(join(from, name), join(to, name), options, filter, false);
  }
  const { finalMode } = directory;
  if (finalMode !== undefined) yield* step((form) => perform(form, 'chmod', to, finalMode));
}

export function cp(form: Form, source: unknown, destination: unknown, given: unknown = {}): Outcome<void> {
  checkObject(given, 'options');
  const options = toCopyOptions(given as Options);
  const from = toPath(source, 'src');
  const to = toPath(destination, 'dest');
  const { filter } = given as Options;
  if (filter === undefined) return perform(form, 'copyTree', from, to, options);
  checkFunction(filter, 'options.filter');
  return runSteps(form, copyFiltered(pathText(from), pathText(to), options, filter, true));
}
