// The promise forms of writeFile() and appendFile(), which also take iterables and streams.

import { abortErrorOf } from '../../../core/events/abort-listener';
import { type Destination, flushStep, store, toDestination, withDescriptor, writeWhole } from '../contents';
import { checkData } from '../descriptors';
import { type Form, PROMISE, runSteps, step } from '../forms';

function isIterable(data: unknown): data is AsyncIterable<unknown> {
  if (typeof data !== 'object' || data === null || ArrayBuffer.isView(data)) return false;
  return Symbol.asyncIterator in data || Symbol.iterator in data;
}

function checkNotAborted({ options: { signal } }: Destination): void {
  if (signal?.aborted) throw abortErrorOf(signal);
}

async function writeEach(destination: Destination, chunks: AsyncIterable<unknown>): Promise<void> {
  for await (const chunk of chunks) {
    checkNotAborted(destination);
    checkData(chunk, 'data');
    await writeWhole(PROMISE, destination, chunk, undefined);
  }
  checkNotAborted(destination);
}

function storeAny(form: Form, destination: Destination, data: unknown) {
  if (!isIterable(data)) return store(form, destination, data);
  checkNotAborted(destination);
  const steps = withDescriptor(destination.file, destination.flags, destination.mode, function* (fd) {
    yield* step(() => writeEach({ ...destination, file: fd }, data));
    if (destination.flush) yield* flushStep(fd);
  });
  return runSteps(form, steps);
}

export function writeFile(form: Form, path: unknown, data: unknown, options?: unknown) {
  return storeAny(form, toDestination(path, options, 'w'), data);
}

export function appendFile(form: Form, path: unknown, data: unknown, options?: unknown) {
  return storeAny(form, toDestination(path, options, 'a'), data);
}
