import type { constants as NodeConstants } from 'node:os';
import * as native from '../../native/os-constants';

type Constants = typeof NodeConstants;

/** Read-only properties on an object with no prototype. */
export function constantTable<Table>(entries: [string, unknown][]): Table {
  const descriptors = entries.map(([name, value]) => [name, { value, enumerable: true }]);
  return Object.create(null, Object.fromEntries(descriptors));
}

function group<Group>(prefix: string): Group {
  return constantTable(Object.entries(native).filter(([name]) => name.startsWith(prefix)));
}

export const errno = group<Constants['errno']>('E');
export const signals = Object.freeze(group<Constants['signals'] & Record<string, number | undefined>>('SIG'));
export const dlopen = group<Constants['dlopen']>('RTLD_');
export const priority = group<Constants['priority']>('PRIORITY_');

export const constants = {
  __proto__: null,
  UV_UDP_REUSEADDR: native.UV_UDP_REUSEADDR,
  dlopen,
  errno,
  signals,
  priority,
};
