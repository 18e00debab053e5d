// SQL functions that are written in JavaScript.

import { type FunctionOptions, Phase } from '../../native/sqlite';
import { type OptionReader, optionReader, required, wrongType } from './arguments';
import type { Connection } from './connection';

function functionOptions(option: OptionReader, argumentCount: number): FunctionOptions {
  return {
    useBigIntArguments: option('useBigIntArguments', 'a boolean') ?? false,
    argumentCount: option('varargs', 'a boolean') ? -1 : argumentCount,
    deterministic: option('deterministic', 'a boolean') ?? false,
    directOnly: option('directOnly', 'a boolean') ?? false,
    isAggregate: false,
    isWindow: false,
  };
}

export function defineScalar(connection: Connection, name: string, options: unknown, given: unknown): void {
  const option = optionReader(options);
  const callback = required(given, 'function', 'a function');
  connection.defineFunction(name, functionOptions(option, callback.length), callback);
}

export function defineAggregate(connection: Connection, name: string, given: unknown): void {
  const options = required(given, 'options', 'an object');
  const option = optionReader(options);
  const { start } = options;
  if (start === undefined) throw wrongType('The "options.start" argument must be a function or a primitive value.');
  const step = required(options.step, 'options.step', 'a function');
  const inverse = option('inverse', 'a function');
  const result = option('result', 'a function');
  const argumentCount = Math.max(step.length - 1, (inverse?.length ?? 0) - 1, 0);
  const settings = { ...functionOptions(option, argumentCount), isAggregate: true, isWindow: inverse !== undefined };

  const states: unknown[] = [];
  const hasAnswered: boolean[] = [];
  connection.defineFunction(name, settings, (phase: Phase, slot: number, isNew: boolean, ...args: unknown[]) => {
    if (isNew) {
      states[slot] = typeof start === 'function' ? start() : start;
      hasAnswered[slot] = false;
    }
    const state = states[slot];
    if (phase === Phase.Step || phase === Phase.Inverse) {
      states[slot] = phase === Phase.Step ? step(state, ...args) : inverse?.(state, ...args);
      return undefined;
    }
    if (phase === Phase.Final) states[slot] = undefined;
    // After a window's last row, SQLite asks only so that the state can be freed.
    if (phase === Phase.Final && hasAnswered[slot]) return undefined;
    hasAnswered[slot] = true;
    return result ? result(state) : state;
  });
}
