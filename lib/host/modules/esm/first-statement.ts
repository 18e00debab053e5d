// For --inspect-brk: finds the module that has the first statement of a program.

import { debugging } from '../../../core/process/debugging';
import * as native from '../../../native/es-module';
import { pathOrUrl } from '../resolving';
import { type ModuleRecord, NO_LIMITS } from './record';

/** Evaluates the JSON modules that come before it, because gyre's code for them would otherwise get the pause. */
function firstToRun(record: ModuleRecord, seen: Set<ModuleRecord>): ModuleRecord | undefined {
  if (seen.has(record) || native.status(record.handle) >= native.EVALUATED) return undefined;
  seen.add(record);
  for (const dependency of record.dependencies ?? []) {
    const first = firstToRun(dependency.record, seen);
    if (first) return first;
  }
  if (record.format !== 'json') return record;
  native.evaluate(record.handle, NO_LIMITS);
  return undefined;
}

/** If it is CommonJS instead, that loader is told to pause. */
export function startsInEsModule(entry: ModuleRecord): boolean {
  const first = firstToRun(entry, new Set());
  if (first?.format !== 'commonjs') return true;
  debugging.firstFile = pathOrUrl(first.url);
  return false;
}
