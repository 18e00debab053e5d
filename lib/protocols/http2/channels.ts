import { channel } from '../../core/diagnostics/channel';

function channelsOf(side: 'client' | 'server') {
  const named = (event: string) => channel(`http2.${side}.stream.${event}`);
  return {
    created: named('created'),
    start: named('start'),
    error: named('error'),
    finish: named('finish'),
    close: named('close'),
  };
}

export const clientChannels = channelsOf('client');
export const serverChannels = channelsOf('server');
export const onBodyChunkSent = channel('http2.client.stream.bodyChunkSent');
export const onBodySent = channel('http2.client.stream.bodySent');
/** `{ name, start, detail }` for PerformanceObserver, when a session or stream ends. */
export const onTiming = channel('gyre.http2.timing');
