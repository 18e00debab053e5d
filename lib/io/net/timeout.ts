import { ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkNumber } from '../../core/errors/validate';
import { MAX_DELAY } from '../../core/loop/timers';

/** An idle timeout in milliseconds, cut to the longest that a timer can wait. */
export function checkedTimeout(milliseconds: unknown, name: string): number {
  checkNumber(milliseconds, name);
  if (!(milliseconds >= 0 && milliseconds < Infinity))
    throw ERR_OUT_OF_RANGE(name, 'a non-negative finite number', milliseconds);
  if (milliseconds <= MAX_DELAY) return milliseconds;
  const warning = `${milliseconds} does not fit into a 32-bit signed integer.\nTimer duration was truncated to ${MAX_DELAY}.`;
  process.emitWarning(warning, 'TimeoutOverflowWarning');
  return MAX_DELAY;
}
