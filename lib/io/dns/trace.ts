import { channel } from '../../core/diagnostics/channel';
import type { Done } from './lookup';

/** Published when a request starts, and again with `detail` if it succeeds. For the 'dns' entries of perf_hooks. */
export interface DnsTrace {
  name: string;
  detail?: object;
}

const starts = channel('gyre.dns.start');
const ends = channel('gyre.dns.end');

export function traced<T>(name: string, done: Done<T>, describe: (result: T) => object): Done<T> {
  if (!ends.hasSubscribers) return done;
  const trace: DnsTrace = { name };
  starts.publish(trace);
  return (error, result) => {
    if (error) return done(error);
    ends.publish(Object.assign(trace, { detail: describe(result as T) }));
    done(null, result);
  };
}
