// Modules that a test has replaced, by URL. The loaders look here before they look in their caches.

import type { Attributes } from '../../native/es-module';
import type { ModuleRecord } from './esm/record';

export interface Substitute {
  forRequire(): unknown;
  forImport(attributes: Attributes): ModuleRecord;
}

export const substitutes = new Map<string, Substitute>();
