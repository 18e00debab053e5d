import { now } from '../../core/loop/clock';
import { performance, wantsResourceTiming } from '../../core/performance/performance';
import type { URL } from '../../core/url/url';

const { markResourceTiming } = performance as unknown as { markResourceTiming(...args: unknown[]): void };

/** What a fetch notes for its PerformanceResourceTiming. */
export class Timing {
  private readonly start = now();
  /** Both are set by a redirect. */
  private redirectEnd = 0;
  firstUrl: URL | undefined = undefined;
  responseStart = 0;
  status = 0;
  encodedSize = 0;
  decodedSize = 0;

  onRedirect(from: URL): void {
    this.firstUrl ??= from;
    this.redirectEnd = now();
  }

  report(url: URL): void {
    if (!wantsResourceTiming()) return;
    const fetchStart = this.redirectEnd || this.start;
    const timing = {
      startTime: this.start,
      redirectStartTime: this.redirectEnd && this.start,
      redirectEndTime: this.redirectEnd,
      postRedirectStartTime: fetchStart,
      finalServiceWorkerStartTime: 0,
      // As for a connection that was open already.
      finalConnectionTimingInfo: {
        domainLookupStartTime: fetchStart,
        domainLookupEndTime: fetchStart,
        connectionStartTime: fetchStart,
        connectionEndTime: fetchStart,
        secureConnectionStartTime: fetchStart,
      },
      finalNetworkRequestStartTime: fetchStart,
      finalNetworkResponseStartTime: this.responseStart,
      endTime: now(),
      encodedBodySize: this.encodedSize,
      decodedBodySize: this.decodedSize,
    };
    markResourceTiming(timing, (this.firstUrl ?? url).href, 'fetch', globalThis, '', undefined, this.status);
  }
}
