import { ERR_INVALID_ARG_TYPE, ERR_INVALID_ARG_VALUE, ERR_INVALID_STATE } from '../../../core/errors/common';
import { checkNumber, checkStringArray } from '../../../core/errors/validate';
import { isDate } from '../../../core/util/types';
import { Clock } from './clock';
import { FAKES } from './fakes';
import { replaceProperty } from './property';

function checkTime(time: unknown, name: string): asserts time is number {
  checkNumber(time, name);
  if (!(time >= 0)) throw ERR_INVALID_ARG_VALUE(name, time, 'must be a positive integer');
}

export class MockTimers {
  #clock: Clock | undefined;
  #putBack: (() => void)[] = [];

  enable({ apis = Object.keys(FAKES), now = 0 }: { apis?: string[]; now?: number | Date } = {}): void {
    if (this.#clock) throw ERR_INVALID_STATE('MockTimers is already enabled!');
    if (typeof now !== 'number' && !isDate(now)) throw ERR_INVALID_ARG_TYPE('now', ['number', 'Date'], now);
    checkTime(Number(now), 'now');
    checkStringArray(apis, 'options.apis');
    for (const api of apis)
      if (!Object.hasOwn(FAKES, api))
        throw ERR_INVALID_ARG_VALUE('options.apis', api, `option ${api} is not supported`);
    if (apis.includes('Date') && Reflect.get(globalThis.Date, 'isMock'))
      throw ERR_INVALID_STATE('Date is already being mocked!');

    const clock = new Clock(Number(now));
    this.#clock = clock;
    this.#putBack = apis
      .flatMap((api) => FAKES[api](clock))
      .map(([owner, key, value]) => replaceProperty(owner, key, { value, writable: true }));
  }

  tick(time = 1): void {
    const clock = this.#enabledClock();
    checkTime(time, 'time');
    clock.advance(time);
  }

  setTime(time = 0): void {
    checkTime(time, 'time');
    this.#enabledClock().now = time;
  }

  runAll(): void {
    const clock = this.#enabledClock();
    clock.advance(clock.pending.values().reduce((longest, { due }) => Math.max(longest, due - clock.now), 0));
  }

  reset(): void {
    for (const putBack of this.#putBack.splice(0).reverse()) putBack();
    this.#clock?.pending.clear();
    this.#clock = undefined;
  }

  [Symbol.dispose](): void {
    this.reset();
  }

  #enabledClock(): Clock {
    if (!this.#clock) throw ERR_INVALID_STATE('You should enable MockTimers first by calling the .enable function');
    return this.#clock;
  }
}
