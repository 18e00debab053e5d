// --require.

import { join } from '../../../core/path/posix';
import { workingFolder } from '../resolving';
import { moduleAt } from './module';

export let preloading = false;

export function preloadModules(requests: unknown): void {
  if (!Array.isArray(requests) || requests.length === 0) return;
  const parent = moduleAt(join(workingFolder(), 'preload'), 'internal/preload');
  preloading = true;
  try {
    for (const request of requests) parent.require(request);
  } finally {
    preloading = false;
  }
}
