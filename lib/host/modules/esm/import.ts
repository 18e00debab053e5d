// import(), and the import of an entry point.

import { tracingChannel } from '../../../core/diagnostics/channel';
import * as native from '../../../native/es-module';
import { ERR_SOURCE_PHASE_NOT_DEFINED } from '../errors';
import { findRecord, instantiate } from './graph';
import { explainRunError } from './hints';
import { type ModuleRecord, NO_LIMITS } from './record';

const tracing = tracingChannel('module.import');

/** No module may be running below the caller. */
export async function evaluate(record: ModuleRecord): Promise<void> {
  instantiate(record);
  record.onImport?.(undefined);
  try {
    await native.evaluate(record.handle, NO_LIMITS);
  } catch (error) {
    throw explainRunError(error, record);
  }
}

async function load(specifier: string, parentUrl: string, attributes: native.Attributes, phase: native.Phase) {
  // The importer, and whatever imported it, finishes first.
  await undefined;
  const record = findRecord(specifier, parentUrl, attributes);
  if (phase === 'source') {
    if (!record.sourceObject) throw ERR_SOURCE_PHASE_NOT_DEFINED(record.url);
    return record.sourceObject;
  }
  await evaluate(record);
  return native.namespaceOf(record.handle);
}

export function importModule(
  specifier: string,
  parentURL: string,
  attributes: native.Attributes = Object.create(null),
  phase: native.Phase = 'evaluation',
): Promise<unknown> {
  const run = () => load(specifier, parentURL, attributes, phase);
  return tracing.hasSubscribers
    ? (tracing.tracePromise(run, { parentURL, url: specifier }) as Promise<unknown>)
    : run();
}
