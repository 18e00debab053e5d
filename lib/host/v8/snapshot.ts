// Heap snapshots: on request, on a signal, and when the heap is nearly full.

import { FastBuffer } from '../../core/buffer/buffer';
import { checkBoolean, checkObject, checkUint32 } from '../../core/errors/validate';
import { optionValue } from '../../core/library/options';
import { join } from '../../core/path/posix';
import { toPath } from '../../io/fs/arguments';
import * as native from '../../native/heap';
import { Readable } from '../../streams/node/readable';
import { namePrefix, nextName } from './file-names';

const EXTENSION = '.heapsnapshot';

const nextSnapshotName = () => nextName('Heap', EXTENSION);
const inDiagnosticFolder = (name: string) => join(optionValue('--diagnostic-dir') ?? '.', name);

export function snapshotOptions(options: unknown = {}): native.SnapshotOptions {
  checkObject(options, 'options');
  const { exposeInternals = false, exposeNumericValues = false } = options as Record<string, unknown>;
  checkBoolean(exposeInternals, 'options.exposeInternals');
  checkBoolean(exposeNumericValues, 'options.exposeNumericValues');
  return { exposeInternals, exposeNumericValues };
}

export function snapshotStream(json: ArrayBuffer): Readable {
  const stream = new Readable({ read() {} });
  stream.push(new FastBuffer(json));
  stream.push(null);
  return stream;
}

export function getHeapSnapshot(options?: unknown): Readable {
  return snapshotStream(native.snapshot(snapshotOptions(options)));
}

export function writeHeapSnapshot(
  filename: unknown = nextSnapshotName(),
  options: unknown = undefined,
): string | Uint8Array {
  const path = toPath(filename);
  native.writeSnapshot(path, snapshotOptions(options));
  return path;
}

export function setHeapSnapshotNearHeapLimit(limit: unknown): void {
  checkUint32(limit, 'limit', 1);
  native.snapshotNearLimit(limit, inDiagnosticFolder(`${namePrefix('Heap')}limit.`), EXTENSION);
}

/** For --heapsnapshot-signal and --heapsnapshot-near-heap-limit. */
export function applySnapshotFlags(): void {
  const signal = optionValue('--heapsnapshot-signal');
  if (signal) process.on(signal, () => writeHeapSnapshot(inDiagnosticFolder(nextSnapshotName())));
  const count = Number(optionValue('--heapsnapshot-near-heap-limit'));
  if (count > 0) setHeapSnapshotNearHeapLimit(count);
}
