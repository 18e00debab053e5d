import { checkFunction } from '../../core/errors/validate';
import type { EventEmitter, Listener } from '../../core/events/emitter';
import { setTimeout, type Timeout } from '../../core/loop/timers';
import { checkedTimeout } from '../../io/net/timeout';

/** Emits 'timeout' on a session or stream that has been idle. */
export class IdleTimer {
  private timer: Timeout | undefined;
  private lastUnsent = 0;

  constructor(
    private readonly owner: EventEmitter,
    private readonly unsent: () => number,
  ) {}

  set(milliseconds: unknown, callback: Listener | undefined): void {
    const delay = checkedTimeout(milliseconds, 'msecs');
    if (callback !== undefined) checkFunction(callback, 'callback');
    this.stop();
    if (delay > 0) this.timer = setTimeout(() => this.expire(), delay).unref();
    if (callback) this.owner[delay > 0 ? 'once' : 'removeListener']('timeout', callback);
  }

  touch(): void {
    this.timer?.refresh();
  }

  stop(): void {
    this.timer?.close();
    this.timer = undefined;
  }

  /** A write that is still making progress is activity, though no event says so. */
  private expire(): void {
    const unsent = this.unsent();
    const progressed = unsent > 0 && unsent !== this.lastUnsent;
    this.lastUnsent = unsent;
    if (progressed) this.touch();
    else this.owner.emit('timeout');
  }
}
