// When to look at a movable connection's socket for something that must keep it in this loop.

import { lazy } from '../../../core/library/lazy';

const stored = lazy(() => require(import('./stored')));

export class Mobility {
  /** False if no script has asked for the socket since the last exchange, which spares the look. */
  mayHaveStored = true;
  /** For lookForStored(). */
  private knownKeys = 0;
  private sweepsSinceResponse = 0;

  findsStored(socket: object, isSecure: boolean): boolean {
    const { lookForStored, lookForStoredWithTls, STORED } = stored();
    this.knownKeys = (isSecure ? lookForStoredWithTls : lookForStored)(socket, this.knownKeys);
    return this.knownKeys === STORED;
  }

  onResponse(): void {
    this.sweepsSinceResponse = 0;
  }

  /**
   * Returns whether a look is due. A login may be stored well after its response, and ever rarer looks keep many
   * idle connections cheap.
   */
  onSweep(): boolean {
    const sweeps = ++this.sweepsSinceResponse;
    const isPowerOfTwo = (sweeps & (sweeps - 1)) === 0;
    if (isPowerOfTwo) this.mayHaveStored = true;
    return isPowerOfTwo;
  }
}
