import { setTimeout as sleep } from '../../core/loop/timer-promises';
import * as native from '../../native/sqlite';
import { databasePath, optionReader, positiveInteger, required, wrongType } from './arguments';
import { connectionOf } from './database';

const LOCK_RETRY_MS = 10;

async function copy(start: () => native.Backup, rate: number, report?: (progress: object) => unknown): Promise<number> {
  const handle = start();
  try {
    for (;;) {
      const { totalPages, remainingPages, isDone, isBlocked } = await native.stepBackup(handle, rate);
      if (isDone) return totalPages;
      if (isBlocked) await sleep(LOCK_RETRY_MS);
      else report?.({ totalPages, remainingPages });
    }
  } finally {
    native.cancelBackup(handle);
  }
}

/** Bad arguments are thrown, and every later failure is a rejection. */
export function backup(sourceDb: unknown, path: unknown, options: unknown = undefined): Promise<number> {
  const connection = connectionOf(required(sourceDb, 'sourceDb', 'an object'));
  if (!connection) throw wrongType('The "sourceDb" argument must be an instance of DatabaseSync.');
  const file = databasePath(path);
  const option = optionReader(options);
  const rate = positiveInteger(option('rate', 'an integer') ?? 100, 'options.rate');
  const source = option('source', 'a string') ?? 'main';
  const target = option('target', 'a string') ?? 'main';
  const start = () => native.startBackup(connection.handle, source, file, target);
  return copy(start, rate, option('progress', 'a function'));
}
