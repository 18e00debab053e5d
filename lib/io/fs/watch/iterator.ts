import { checkInteger, checkObject, checkOneOf } from '../../../core/errors/validate';
import { abortErrorOf } from '../../../core/events/abort-listener';
import { toOptions } from '../arguments';
import { ERR_FS_WATCH_QUEUE_OVERFLOW } from '../errors';
import { FSWatcher } from './watcher';

const DEFAULT_MAX_QUEUE = 2048;

export async function* changes(path: unknown, given: unknown = {}): AsyncGenerator<object> {
  if (typeof given !== 'string') checkObject(given, 'options');
  const options = toOptions(given);
  const { maxQueue = DEFAULT_MAX_QUEUE, overflow = 'ignore', signal } = options;
  checkInteger(maxQueue, 'options.maxQueue');
  checkOneOf(overflow, 'options.overflow', ['ignore', 'error', 'throw']);
  if (signal?.aborted) throw abortErrorOf(signal);

  const queue: object[] = [];
  let failure: unknown;
  let wake = () => {};
  const fail = (error: unknown) => {
    failure ??= error;
    wake();
  };
  const watcher = new FSWatcher(path, options);
  watcher.on('error', fail);
  watcher.on('close', () => wake());
  watcher.on('change', (eventType: string, filename: unknown) => {
    if (queue.length < maxQueue) queue.push({ __proto__: null, eventType, filename });
    else if (overflow === 'ignore') process.emitWarning('fs.watch maxQueue exceeded');
    else fail(ERR_FS_WATCH_QUEUE_OVERFLOW(maxQueue));
    wake();
  });

  try {
    while (true) {
      if (signal?.aborted) throw abortErrorOf(signal);
      if (failure) throw failure;
      const change = queue.shift();
      if (change) yield change;
      else
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
    }
  } finally {
    watcher.close();
  }
}
