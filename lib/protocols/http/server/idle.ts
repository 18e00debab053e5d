// Ends keep-alive connections that stay idle. One timer sweeps a server's connections, so a response costs no
// clock reading and a connection no timer.

import { withoutContext } from '../../../core/loop/context';
import { setInterval, type Timeout } from '../../../core/loop/timers';

/** A connection is ended late by at most two periods. */
const LONGEST_PERIOD = 500;
const PERIODS_IN_A_TIMEOUT = 16;

export interface Sweepable {
  /** Milliseconds until it has been idle for too long, or 0 if it is not counting. */
  idleTimeLeft: number;
  /** Called at each sweep before that. */
  onSweep(): void;
  onIdleTimeout(): void;
}

export class IdleSweeper {
  private timer: Timeout | undefined = undefined;
  private period = 0;

  constructor(private readonly connections: ReadonlySet<Sweepable>) {}

  /** Starts, or restarts, the count for `connection`, which has already `waited` so long in another loop. */
  count(connection: Sweepable, timeout: number, waited: number): void {
    const period = Math.min(Math.ceil(timeout / PERIODS_IN_A_TIMEOUT), LONGEST_PERIOD);
    if (this.timer === undefined || period < this.period) this.start(period);
    // The next sweep comes after only part of a period.
    connection.idleTimeLeft = Math.max(timeout - waited, period) + this.period;
  }

  private start(period: number): void {
    this.timer?.close();
    this.period = period;
    withoutContext(() => {
      this.timer = setInterval(() => this.sweep(), period).unref();
    });
  }

  private sweep(): void {
    const { period, timer } = this;
    let isCounting = false;
    for (const connection of this.connections) {
      if (connection.idleTimeLeft === 0) continue;
      isCounting = true;
      connection.idleTimeLeft = Math.max(connection.idleTimeLeft - period, 0);
      if (connection.idleTimeLeft === 0) connection.onIdleTimeout();
      else connection.onSweep();
    }
    if (isCounting) return;
    timer?.close();
    this.timer = undefined;
  }
}
