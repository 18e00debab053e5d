// stream.compose(): a pipeline whose two ends make one Duplex.

import { AbortError, ERR_INVALID_ARG_VALUE, ERR_MISSING_ARGS } from '../../core/errors/common';
import { forwardReads, forwardWrites } from './bridge';
import { destroy } from './destroy';
import { Duplex } from './duplex';
import { duplexFrom } from './duplex-from';
import { isNodeStream, isWebReadable, isWebStream, isWebTransform, isWebWritable } from './kinds';
import { runPipeline } from './pipeline';
import { isReadable, isWritable } from './status';
import type { AnyStream, Callback, Destination, Source } from './types';

function gives(stage: unknown): boolean {
  return Boolean(isWebReadable(stage) || isWebTransform(stage) || isReadable(stage));
}

function takes(stage: unknown): boolean {
  return Boolean(isWebWritable(stage) || isWebTransform(stage) || isWritable(stage));
}

export function compose(...given: unknown[]): Duplex {
  if (given.length === 0) throw ERR_MISSING_ARGS('streams');
  if (given.length === 1) return duplexFrom(given[0], 'body');

  const lastIndex = given.length - 1;
  const stages = given.map((each, index) => {
    const isOuter = index === 0 || index === lastIndex;
    const stage = isOuter && typeof each === 'function' ? duplexFrom(each, 'body') : each;
    if (!isNodeStream(stage) && !isWebStream(stage)) return stage;
    if (index < lastIndex && !gives(stage)) throw ERR_INVALID_ARG_VALUE(`streams[${index}]`, each, 'must be readable');
    if (index > 0 && !takes(stage)) throw ERR_INVALID_ARG_VALUE(`streams[${index}]`, each, 'must be writable');
    return isOuter && isWebTransform(stage) ? Duplex.fromWeb(stage, { objectMode: true }) : stage;
  });

  let isRunning = true;
  let onStopped: Callback | undefined;
  const head = stages[0] as AnyStream;
  const tail = runPipeline(stages, (error) => {
    isRunning = false;
    if (onStopped) onStopped(error);
    else if (error || (!writable && !readable)) composed.destroy(error);
  }) as AnyStream;

  const writable = takes(head);
  const readable = gives(tail);
  const composed = new Duplex({
    writableObjectMode: Boolean(head.writableObjectMode),
    readableObjectMode: Boolean(tail.readableObjectMode),
    writable,
    readable,
  });
  if (writable) forwardWrites(composed, head as Destination, tail);
  if (readable) {
    forwardReads(composed, tail as Source);
    // As in a Transform, a little output waits for its reader, so that a short input can finish first.
    composed.read(0);
  }
  composed._destroy = (error, callback) => {
    const isComplete = composed.readableEnded && composed.writableFinished && (readable || writable);
    // A generator that has returned takes no more, so the stages before it would wait for ever.
    const isAbandoned = typeof given[lastIndex] === 'function' && (isWritable(tail) || (tail as Duplex).writableLength);
    const cause = error ?? (isRunning && (!isComplete || isAbandoned) ? new AbortError() : null);
    if (!isRunning) return callback(cause);
    onStopped = (later) => callback(cause ?? later);
    if (cause && isNodeStream(tail)) destroy(tail, cause);
  };
  return composed;
}
