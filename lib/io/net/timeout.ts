import { ERR_OUT_OF_RANGE } from '../../core/errors/common';
import { checkFunction, checkNumber } from '../../core/errors/validate';
import type { EventEmitter, Listener } from '../../core/events/emitter';
import { type AsyncContext, captureContext, enterContext, withoutContext } from '../../core/loop/context';
import { MAX_DELAY, setTimeout, type Timeout } from '../../core/loop/timers';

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

const emitTimeout = (owner: EventEmitter) => void owner.emit('timeout');

/** The setTimeout() of a socket, and of an HTTP/2 session or stream. */
export class IdleTimer<Owner extends EventEmitter = EventEmitter> {
  private timer: Timeout | undefined = undefined;
  /** The async context of the 'timeout' event. The timer holds none, so that the owner can change this. */
  context: AsyncContext = undefined;
  /** How many bytes were unsent at the last look. */
  lastUnsent = 0;

  constructor(
    private readonly owner: Owner,
    private readonly unsentBy: (owner: Owner) => number,
    private readonly onIdle: (owner: Owner) => void = emitTimeout,
  ) {}

  set(milliseconds: unknown, callback: Listener | undefined): void {
    const delay = checkedTimeout(milliseconds, 'msecs');
    if (callback !== undefined) checkFunction(callback, 'callback');
    this.stop();
    if (delay > 0) this.timer = withoutContext(() => setTimeout(IdleTimer.expire, delay, this).unref());
    this.context = captureContext();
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
  private static expire<Owner extends EventEmitter>(idle: IdleTimer<Owner>): void {
    const unsent = idle.unsentBy(idle.owner);
    const progressed = unsent > 0 && unsent !== idle.lastUnsent;
    idle.lastUnsent = unsent;
    if (progressed) {
      idle.touch();
      return;
    }
    enterContext(idle.context);
    idle.onIdle(idle.owner);
  }
}
