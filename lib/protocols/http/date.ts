import { withoutContext } from '../../core/loop/context';
import { setTimeout } from '../../core/loop/timers';
import { flat } from './outgoing-fields';

let current: { value: string; line: string } | undefined;

/** The Date field of a response, formatted once a second. */
export function currentDate(): { value: string; line: string } {
  if (current === undefined) {
    const now = new Date();
    const value = now.toUTCString();
    current = { value, line: flat('Date: ', value, '\r\n') };
    withoutContext(() => {
      setTimeout(forget, 1000 - now.getMilliseconds()).unref();
    });
  }
  return current;
}

function forget(): void {
  current = undefined;
}
