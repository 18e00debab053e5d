// import(), and the import of an entry point.

import { tracingChannel } from '../../../core/diagnostics/channel';
import type { CodedError } from '../../../core/errors/define';
import { debugging } from '../../../core/process/debugging';
import * as native from '../../../native/es-module';
import { ERR_SOURCE_PHASE_NOT_DEFINED } from '../errors';
import { findRecord, instantiate } from './graph';
import { explainRunError } from './hints';
import { entryPoint, type ModuleRecord, NO_LIMITS } from './record';

const tracing = tracingChannel('module.import');

/** An import that meets a hook which can never finish waits for ever, as if it had awaited that hook. */
function waitIfNeverSettled(error: unknown): Promise<never> {
  if ((error as CodedError | undefined)?.code !== 'ERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED') throw error;
  return new Promise(() => {});
}

/** No module may be running below the caller. */
export async function evaluate(record: ModuleRecord): Promise<void> {
  try {
    instantiate(record);
  } catch (error) {
    await waitIfNeverSettled(error);
  }
  record.onImport?.(undefined);
  const { pauseAtStart } = debugging;
  if (pauseAtStart && record.url === entryPoint.url && require(import('./first-statement')).startsInEsModule(record))
    pauseAtStart();
  try {
    await native.evaluate(record.handle, NO_LIMITS);
  } catch (error) {
    throw explainRunError(error, record);
  }
}

async function load(specifier: string, parentUrl: string, attributes: native.Attributes, phase: native.Phase) {
  // The importer, and whatever imported it, finishes first.
  await undefined;
  let record: ModuleRecord;
  try {
    record = findRecord(specifier, parentUrl, attributes);
  } catch (error) {
    return waitIfNeverSettled(error);
  }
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
