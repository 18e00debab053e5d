// The base of all streams, and all that a stream from before Readable has.

import { callableClass } from '../../core/classes/callable';
import { type EmitterOptions, EventEmitter, initEmitter, type Listener } from '../../core/events/emitter';
import { kMakeTable, streamTable } from '../../core/events/listener-table';
import type { AnyStream, Destination, PipeOptions } from './types';

/** Goes ahead of the user's listeners where the emitter, which may be any package's, allows it. */
export function listenFirst(emitter: EventEmitter, name: string, listener: Listener): void {
  if (typeof emitter.prependListener === 'function') {
    emitter.prependListener(name, listener);
    return;
  }
  const table = emitter._events;
  if (table?.[name]) table[name] = [listener, table[name]].flat();
  else emitter.on(name, listener);
}

export function hasListener(emitter: EventEmitter, name: string): boolean {
  return (emitter.listenerCount ?? EventEmitter.prototype.listenerCount).call(emitter, name) > 0;
}

class StreamMembers extends EventEmitter {
  pipe<T extends object>(this: AnyStream, target: T, options?: PipeOptions): T {
    const destination = target as Destination;
    const links: [AnyStream, string, Listener][] = [];
    const link = (emitter: AnyStream, name: string, listener: Listener) => {
      links.push([emitter, name, listener]);
      if (name === 'error') listenFirst(emitter, name, listener);
      else emitter.on(name, listener);
    };
    const unlink = () => {
      for (const [emitter, name, listener] of links) emitter.removeListener(name, listener);
    };

    link(this, 'data', (chunk: unknown) => {
      if (destination.writable && destination.write(chunk) === false) this.pause?.();
    });
    link(destination, 'drain', () => {
      if (this.readable) this.resume?.();
    });
    if (!destination._isStdio && options?.end !== false) {
      let isOver = false;
      const concludeBy = (method: 'end' | 'destroy') => () => {
        if (isOver) return;
        isOver = true;
        destination[method]?.();
      };
      link(this, 'end', concludeBy('end'));
      link(this, 'close', concludeBy('destroy'));
    }
    for (const emitter of [this, destination]) {
      link(emitter, 'error', (error: unknown) => {
        unlink();
        if (!hasListener(emitter, 'error')) emitter.emit('error', error);
      });
      link(emitter, 'close', unlink);
    }
    link(this, 'end', unlink);
    destination.emit('pipe', this);
    return target;
  }
}

export type Stream = StreamMembers;
export const Stream = callableClass(function Stream(this: StreamMembers, options?: EmitterOptions) {
  initEmitter(this, options, streamTable);
}, StreamMembers);

Stream.prototype[kMakeTable] = streamTable;
