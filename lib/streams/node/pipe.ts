// readable.pipe() and unpipe(). The destination may be any emitter with write() and end().

import { nextTick } from '../../core/loop/ticks';
import { hasListener, listenFirst } from './legacy';
import { fail, type Managed } from './lifecycle';
import type { Readable } from './readable';
import type { Destination, PipeOptions } from './types';

/** Comes with 'unpipe', so that one unpipe() undoes one pipe when two join the same streams. */
interface UnpipeTicket {
  hasUnpiped: boolean;
}

/** Marks the listener that pipe() gives to its destination's 'finish' and 'close', which tells no script of them. */
export const kOnlyUnpipes = Symbol('onlyUnpipes');

export function pipe(source: Readable, destination: Destination, options: PipeOptions | undefined): void {
  const state = source._readableState;
  if (state.pipes.length === 1 && !(state.awaitDrainWriters instanceof Set))
    state.awaitDrainWriters = new Set(state.awaitDrainWriters ? [state.awaitDrainWriters] : []);
  // Streams with no pipes share one empty list.
  if (state.pipes.length === 0) state.pipes = [destination];
  else (state.pipes as Destination[]).push(destination);
  let isJoined = true;
  let awaitsDrain = false;

  const separate = () => source.unpipe(destination);
  separate[kOnlyUnpipes] = true;
  const onEnd = options?.end === false || destination._isStdio ? separate : () => destination.end();

  function holdBack(): void {
    if (isJoined) {
      if (state.awaitDrainWriters instanceof Set) state.awaitDrainWriters.add(destination);
      else state.awaitDrainWriters = destination;
      source.pause();
    }
    if (awaitsDrain || !isJoined) return;
    awaitsDrain = true;
    destination.on('drain', onDrain);
  }

  function onDrain(): void {
    const full = state.awaitDrainWriters;
    if (full instanceof Set) full.delete(destination);
    else if (full === destination) state.awaitDrainWriters = null;
    const isClear = full instanceof Set ? full.size === 0 : state.awaitDrainWriters === null;
    if (isClear && hasListener(source, 'data')) source.resume();
  }

  function onData(chunk: unknown): void {
    try {
      if (destination.write(chunk) === false) holdBack();
    } catch (error) {
      if (typeof destination.destroy !== 'function') throw error;
      destination.destroy(error);
    }
  }

  function onError(error: unknown): void {
    separate();
    destination.removeListener('error', onError);
    if (hasListener(destination, 'error')) return;
    // This listener must not hide an error that nobody else handles.
    const lifecycle = (destination._writableState ?? destination._readableState)?.lifecycle;
    if (lifecycle && !lifecycle.errorEmitted) fail(destination as unknown as Managed, error);
    else destination.emit('error', error);
  }

  function onUnpipe(from: unknown, ticket: UnpipeTicket | undefined): void {
    if (from !== source || ticket?.hasUnpiped !== false) return;
    ticket.hasUnpiped = true;
    isJoined = false;
    destination.removeListener('close', separate);
    destination.removeListener('finish', separate);
    destination.removeListener('error', onError);
    destination.removeListener('unpipe', onUnpipe);
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    if (!awaitsDrain) return;
    destination.removeListener('drain', onDrain);
    // The other destinations must not wait for this one.
    if (state.awaitDrainWriters !== null) onDrain();
  }

  if (state.endEmitted) nextTick(onEnd);
  else source.once('end', onEnd);
  destination.on('unpipe', onUnpipe);
  source.on('data', onData);
  listenFirst(destination, 'error', onError);
  destination.on('close', separate);
  destination.on('finish', separate);
  destination.emit('pipe', source);

  if (destination.writableNeedDrain === true) holdBack();
  else if (!state.flowing) source.resume();
}

/** With no destination, undoes every pipe. */
export function unpipe(source: Readable, destination: Destination | undefined): void {
  const state = source._readableState;
  const { pipes } = state;
  const index = destination ? pipes.indexOf(destination) : 0;
  if (index < 0 || pipes.length === 0) return;
  state.pipes = destination ? pipes.toSpliced(index, 1) : [];
  if (state.pipes.length === 0) source.pause();
  for (const each of destination ? [destination] : pipes) each.emit('unpipe', source, { hasUnpiped: false });
}
