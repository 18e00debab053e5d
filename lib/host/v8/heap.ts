// What node:v8 asks of the engine and its heap.

import { ERR_INVALID_ARG_VALUE } from '../../core/errors/common';
import { inspectValue } from '../../core/errors/describe';
import { checkFunction, checkObject, checkOneOf, checkString } from '../../core/errors/validate';
import { warnExperimental } from '../../core/util/experimental';
import * as native from '../../native/heap';

export function setFlagsFromString(flags: unknown): void {
  checkString(flags, 'flags');
  native.setFlags(flags);
}

export function isStringOneByteRepresentation(content: unknown): boolean {
  checkString(content, 'content');
  return native.isOneByte(content);
}

export function getCppHeapStatistics(type: unknown = 'detailed'): object {
  checkOneOf(type, 'type', ['brief', 'detailed']);
  return { ...native.cppHeapFigures(type === 'detailed'), detail_level: type };
}

export function queryObjects(ctor: unknown, options: unknown = {}): number | string[] {
  checkFunction(ctor, 'constructor');
  checkObject(options, 'options');
  const { format = 'count' } = options as { format?: unknown };
  if (format !== 'count' && format !== 'summary') throw ERR_INVALID_ARG_VALUE('options.format', format);
  warnExperimental('v8.queryObjects()');
  const objects = native.heirsOf(ctor.prototype);
  return format === 'count' ? objects.length : objects.map((object) => inspectValue(object, { depth: 0 }));
}

export const getHeapStatistics = () => Object.fromEntries(native.heapFigures());
export const getHeapCodeStatistics = () => Object.fromEntries(native.codeFigures());
export const getHeapSpaceStatistics = () =>
  native.spaceFigures().map(([name, figures]) => ({ space_name: name, ...Object.fromEntries(figures) }));
