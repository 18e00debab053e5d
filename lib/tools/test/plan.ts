import { ERR_INVALID_ARG_TYPE } from '../../core/errors/common';
import { checkNumber, checkObject, checkUint32 } from '../../core/errors/validate';
import { clearTimeout, MAX_DELAY, setTimeout, type Timeout } from '../../core/loop/timers';
import { testFailure } from './errors';

/** How many assertions and subtests a test says it will run. */
export class Plan {
  readonly #expected: number;
  readonly #wait: boolean | number;
  #actual = 0;
  #stopWaiting: (() => void) | undefined;
  #timer: Timeout | undefined;

  constructor(count: number, options: { wait?: boolean | number } = {}) {
    checkUint32(count, 'count');
    checkObject(options, 'options');
    const { wait = false } = options;
    if (typeof wait === 'number') checkNumber(wait, 'options.wait', 0, MAX_DELAY);
    else if (typeof wait !== 'boolean') throw ERR_INVALID_ARG_TYPE('options.wait', ['boolean', 'number'], wait);
    this.#expected = count;
    this.#wait = wait;
  }

  count(): void {
    if (++this.#actual === this.#expected) this.#stopWaiting?.();
  }

  async verify(): Promise<void> {
    const wait = this.#wait;
    if (wait !== false && this.#actual < this.#expected) {
      await new Promise<void>((resolve, reject) => {
        this.#stopWaiting = resolve;
        if (wait === true) return;
        const progress = () => `with ${this.#actual} assertions when expecting ${this.#expected}`;
        const giveUp = () => reject(testFailure(`plan timed out after ${wait}ms ${progress()}`, 'testTimeoutFailure'));
        this.#timer = setTimeout(giveUp, wait);
      });
    }
    if (this.#actual !== this.#expected)
      throw `plan expected ${this.#expected} assertions but received ${this.#actual}`;
  }

  cancel(): void {
    clearTimeout(this.#timer);
  }
}
