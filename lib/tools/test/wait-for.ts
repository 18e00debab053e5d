import { checkFunction, checkNumber, checkObject } from '../../core/errors/validate';
import { clearTimeout, MAX_DELAY, setTimeout, type Timeout } from '../../core/loop/timers';

export interface WaitOptions {
  interval?: number;
  timeout?: number;
}

/** Calls `condition` until it stops throwing. */
export function waitFor(condition: unknown, options: WaitOptions = {}): Promise<unknown> {
  checkFunction(condition, 'condition');
  checkObject(options, 'options');
  const { interval = 50, timeout = 1000 }: WaitOptions = options;
  checkNumber(interval, 'options.interval', 0, MAX_DELAY);
  checkNumber(timeout, 'options.timeout', 0, MAX_DELAY);

  return new Promise((resolve, reject) => {
    let lastFailure: ErrorOptions | undefined;
    let retry: Timeout | undefined;
    let expired = false;
    const deadline = setTimeout(() => {
      expired = true;
      clearTimeout(retry);
      reject(new Error('waitFor() timed out', lastFailure));
    }, timeout);
    const poll = async () => {
      try {
        resolve(await condition());
        clearTimeout(deadline);
      } catch (cause) {
        lastFailure = { cause };
        if (!expired) retry = setTimeout(poll, interval);
      }
    };
    poll();
  });
}
