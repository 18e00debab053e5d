// The timings of fetches: https://w3c.github.io/resource-timing/

import { ERR_ILLEGAL_CONSTRUCTOR } from '../errors/common';
import { setImmediate } from '../loop/immediates';
import { defineInterface, kInternal, PerformanceEntry } from './entry';
import { notifyObservers } from './observer';
import { timeline } from './timeline';

/** The Fetch standard's "fetch timing info". */
export type TimingInfo = Record<string, number> & { finalConnectionTimingInfo?: Record<string, unknown> };

/** Its "response body info". */
export interface BodyInfo {
  contentType?: string;
  contentEncoding?: string;
}

export interface Fetch {
  timing: TimingInfo;
  url: string;
  initiatorType: string;
  cacheMode: string;
  body: BodyInfo | undefined;
  responseStatus: number;
  deliveryType: string;
}

// The standard counts every response's headers as this many bytes.
const HEADER_SIZE = 300;

const ATTRIBUTES: Record<string, (fetch: Fetch) => unknown> = {
  initiatorType: (fetch) => fetch.initiatorType,
  nextHopProtocol: ({ timing }) => timing.finalConnectionTimingInfo?.ALPNNegotiatedProtocol,
  workerStart: ({ timing }) => timing.finalServiceWorkerStartTime,
  redirectStart: ({ timing }) => timing.redirectStartTime,
  redirectEnd: ({ timing }) => timing.redirectEndTime,
  fetchStart: ({ timing }) => timing.postRedirectStartTime,
  domainLookupStart: ({ timing }) => timing.finalConnectionTimingInfo?.domainLookupStartTime,
  domainLookupEnd: ({ timing }) => timing.finalConnectionTimingInfo?.domainLookupEndTime,
  connectStart: ({ timing }) => timing.finalConnectionTimingInfo?.connectionStartTime,
  connectEnd: ({ timing }) => timing.finalConnectionTimingInfo?.connectionEndTime,
  secureConnectionStart: ({ timing }) => timing.finalConnectionTimingInfo?.secureConnectionStartTime,
  requestStart: ({ timing }) => timing.finalNetworkRequestStartTime,
  finalResponseHeadersStart: ({ timing }) => timing.finalNetworkResponseStartTime,
  firstInterimResponseStart: ({ timing }) => timing.firstInterimNetworkResponseStartTime ?? 0,
  responseStart: ({ timing }) => timing.firstInterimNetworkResponseStartTime || timing.finalNetworkResponseStartTime,
  responseEnd: ({ timing }) => timing.endTime,
  transferSize({ timing, cacheMode }) {
    if (cacheMode === 'local') return 0;
    return cacheMode === 'validated' ? HEADER_SIZE : timing.encodedBodySize + HEADER_SIZE;
  },
  encodedBodySize: ({ timing }) => timing.encodedBodySize,
  decodedBodySize: ({ timing }) => timing.decodedBodySize,
  deliveryType: (fetch) => fetch.deliveryType,
  responseStatus: (fetch) => fetch.responseStatus,
  renderBlockingStatus: ({ timing }) => (timing.renderBlocking ? 'blocking' : 'non-blocking'),
  contentType: ({ body }) => body?.contentType ?? '',
  contentEncoding: ({ body }) => body?.contentEncoding ?? '',
};

export class PerformanceResourceTiming extends PerformanceEntry {
  readonly #fetch: Fetch;

  static {
    for (const [name, read] of Object.entries(ATTRIBUTES)) {
      Object.defineProperty(PerformanceResourceTiming.prototype, name, {
        configurable: true,
        get(this: PerformanceResourceTiming) {
          return read(this.#fetch);
        },
      });
    }
  }

  constructor(key: symbol, fetch: Fetch) {
    if (key !== kInternal) throw ERR_ILLEGAL_CONSTRUCTOR();
    super(key, fetch.url, 'resource', fetch.timing.startTime, fetch.timing.endTime - fetch.timing.startTime);
    this.#fetch = fetch;
  }

  override toJSON(): object {
    const attributes = Object.entries(ATTRIBUTES).map(([name, read]) => [name, read(this.#fetch)]);
    return { ...super.toJSON(), ...Object.fromEntries(attributes) };
  }
}
defineInterface(PerformanceResourceTiming);

let capacity = 250;
const overflow: PerformanceResourceTiming[] = [];

export function setBufferSize(size: unknown): void {
  capacity = Number.isInteger(size) && (size as number) >= 0 ? (size as number) : 0;
}

/** Offers the overflow for as long as `onFull` makes room, and drops the rest. */
function drainOverflow(onFull: () => void): void {
  while (overflow.length > 0) {
    if (timeline.resource.length >= capacity) onFull();
    const room = capacity - timeline.resource.length;
    if (room <= 0) overflow.length = 0;
    for (const entry of overflow.splice(0, room)) timeline.resource.push(entry);
  }
}

export function hasRoom(): boolean {
  return timeline.resource.length < capacity;
}

export function recordFetch(fetch: Fetch, onFull: () => void): PerformanceResourceTiming {
  const entry = new PerformanceResourceTiming(kInternal, fetch);
  notifyObservers(entry);
  if (timeline.resource.length < capacity && overflow.length === 0) timeline.resource.push(entry);
  else if (overflow.push(entry) === 1) setImmediate(drainOverflow, onFull);
  return entry;
}
