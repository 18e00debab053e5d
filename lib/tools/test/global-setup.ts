// A module whose globalSetup() runs before all the tests of a run, and whose globalTeardown() runs after them.

import { checkFunction } from '../../core/errors/validate';
import { lazy } from '../../core/library/lazy';
import { importFile } from './import';

export type TearDown = () => Promise<void>;

/** Returns a function that tears down, once however often it is called. */
export async function setUpGlobally(file: string | undefined): Promise<TearDown> {
  const exported = (file === undefined ? {} : await importFile(file)) as Record<string, unknown>;
  // Not every way of exporting from CommonJS gives named exports.
  const { globalSetup = () => {}, globalTeardown = () => {} } = { ...(exported.default as object), ...exported };
  checkFunction(globalSetup, 'globalSetupModule.globalSetup');
  checkFunction(globalTeardown, 'globalSetupModule.globalTeardown');
  await globalSetup();
  return lazy(async () => void (await globalTeardown()));
}
