// PerformanceObserver's 'http2' entries. These are made only while one is observing.

import { now } from '../../core/loop/clock';
import { traffic } from '../../native/http2';
import { onTiming } from './channels';

export class SessionTiming {
  readonly start = now();
  pingRTT = 0;
  streamCount = 0;
  maxConcurrentStreams = 0;
  streamTime = 0;

  addStream(concurrent: number): StreamTiming {
    this.streamCount++;
    this.maxConcurrentStreams = Math.max(this.maxConcurrentStreams, concurrent);
    return new StreamTiming(this);
  }

  report(link: number, type: 'server' | 'client'): void {
    const [framesReceived, framesSent, bytesRead, bytesWritten] = traffic(link);
    const { start, pingRTT, streamCount, maxConcurrentStreams } = this;
    const streamAverageDuration = this.streamTime / (streamCount || 1);
    const detail = {
      bytesRead,
      bytesWritten,
      framesReceived,
      framesSent,
      maxConcurrentStreams,
      pingRTT,
      streamAverageDuration,
      streamCount,
      type,
    };
    onTiming.publish({ name: 'Http2Session', start, detail });
  }
}

export class StreamTiming {
  private readonly start = now();
  private readonly firsts = { timeToFirstByte: 0, timeToFirstByteSent: 0, timeToFirstHeader: 0 };

  constructor(private readonly session: SessionTiming) {}

  mark(what: keyof StreamTiming['firsts']): void {
    this.firsts[what] ||= now() - this.start;
  }

  report(id: number, bytesRead: number, bytesWritten: number): void {
    this.session.streamTime += now() - this.start;
    onTiming.publish({
      name: 'Http2Stream',
      start: this.start,
      detail: { bytesRead, bytesWritten, id, ...this.firsts },
    });
  }
}
