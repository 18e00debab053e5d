// Makes one Duplex the front of other streams: its writes go to one, and its reads come from another.

import type { Duplex } from './duplex';
import { finished } from './finished';
import type { Callback, Destination, Source } from './types';

/** `last` is the stream whose finishing completes the front's end(). */
export function forwardWrites(front: Duplex, target: Destination, last: unknown): void {
  let onDrained: Callback | undefined;
  let onFinished: Callback | undefined;
  let isFinished = false;
  front._write = (chunk, encoding, callback) => {
    if (target.write(chunk, encoding)) callback();
    else onDrained = callback;
  };
  target.on('drain', () => {
    const callback = onDrained;
    onDrained = undefined;
    callback?.();
  });
  front._final = (callback) => {
    target.end();
    if (isFinished) callback();
    else onFinished = callback;
  };
  finished(last, { readable: false }, (error) => {
    if (error) return;
    isFinished = true;
    onFinished?.();
  });
}

export function forwardReads(front: Duplex, source: Source): void {
  let isWanted = false;
  const relay = () => {
    while (isWanted) {
      const chunk = source.read?.() ?? null;
      if (chunk === null) return;
      // A listener may read from the front, and so ask for more, before push() returns.
      isWanted = false;
      if (front.push(chunk)) isWanted = true;
    }
  };
  source.on('readable', relay);
  source.on('end', () => front.push(null));
  front._read = () => {
    isWanted = true;
    relay();
  };
}
