// The entries that are kept until a script clears them.

import type { PerformanceEntry } from './entry';

export const timeline: Record<'mark' | 'measure' | 'resource', PerformanceEntry[]> = {
  mark: [],
  measure: [],
  resource: [],
};

export function keptEntries(type?: string): PerformanceEntry[] {
  return Object.entries(timeline).flatMap(([kept, entries]) => (type === undefined || type === kept ? entries : []));
}
