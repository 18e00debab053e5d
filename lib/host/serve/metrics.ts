// The application's own metrics, which its listeners of 'gyre:metrics' publish at each scrape.

import { inspectValue } from '../../core/errors/describe';
import { checkString } from '../../core/errors/validate';
import { nextTick } from '../../core/loop/ticks';
import { clearTimeout, setTimeout } from '../../core/loop/timers';
import { processEvents } from '../../core/process/emitter';
import * as native from '../../native/serve';
import { emitWarning } from '../process/warnings';

const EVENT = 'gyre:metrics';
const LONGEST_LAST_WAIT = 500;
const LONGEST_TEXT = 2 ** 24;

let lastBegun = 0;
let lastPublished = 0;
let hasWarned = false;

async function partOf(given: unknown, options?: { sum?: boolean }): Promise<string> {
  const text = await given;
  checkString(text, 'text');
  return `# gyre ${options?.sum ? 'sum' : 'label'}\n${text}\n`;
}

async function collect(): Promise<string> {
  const parts: Promise<string>[] = [];
  function publish(text: unknown, options?: { sum?: boolean }): void {
    const part = partOf(text, options);
    // Its failure is seen below, or not at all if it comes too late.
    part.catch(() => {});
    parts.push(part);
  }
  for (const listener of processEvents.rawListeners(EVENT)) await Reflect.apply(listener, process, [publish]);
  const text = (await Promise.all(parts)).join('');
  if (text.length > LONGEST_TEXT) throw new RangeError('they are longer than 16 MB');
  return text;
}

/** Never rejects: a fault in a metric must not end the server. The last good values stand meanwhile. */
export async function publishMetrics(): Promise<void> {
  const round = ++lastBegun;
  try {
    const text = await collect();
    // A slow collection must not replace a later one, or counters would fall.
    if (round < lastPublished) return;
    lastPublished = round;
    native.publishMetrics(text);
  } catch (error) {
    if (!hasWarned) emitWarning(`The application's metrics were not published: ${inspectValue(error)}`);
    hasWarned = true;
  }
}

/** For a loop that has drained, so that what it counted since the last scrape is kept. */
export function afterLastMetrics(proceed: () => void): void {
  if (!native.hasMetricsPort() || processEvents.listenerCount(EVENT) === 0) {
    proceed();
    return;
  }
  const timer = setTimeout(finish, LONGEST_LAST_WAIT);
  let hasFinished = false;
  function finish(): void {
    if (hasFinished) return;
    hasFinished = true;
    clearTimeout(timer);
    // Outside the promise, so that what a SIGTERM handler throws is an uncaught error as usual.
    nextTick(proceed);
  }
  publishMetrics().then(finish);
}
