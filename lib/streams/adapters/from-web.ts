// fromWeb(): a Node stream that holds the lock of a web stream. Back-pressure, errors and cancellation cross both ways.

import { AbortError } from '../../core/errors/common';
import { checkObject } from '../../core/errors/validate';
import { type AsyncContext, currentContext, enterContext } from '../../core/loop/context';
import { nextTick } from '../../core/loop/ticks';
import { Duplex } from '../node/duplex';
import { Readable } from '../node/readable';
import type { Callback, DuplexOptions } from '../node/types';
import { Writable } from '../node/writable';
import { later, when } from '../web/jobs';
import { type Completion, rejectStep, resolveStep } from '../web/outcome';
import { stateOfArgument } from '../web/readable/handle';
import type { ReadOwner, ReadRequest, WebReadableState } from '../web/readable/state';
import type { WebWritableState, WriteOwner } from '../web/writable/state';
import { writableStateOfArgument } from '../web/writable/stream';

interface NodeStream {
  destroy(error?: unknown): unknown;
}

// A web stream can fail with no reason, which a Node stream would take for no failure.
const toError = (reason: unknown) => (reason || new AbortError()) as Error;
const destroyStep = (stream: NodeStream, reason: unknown): void => void stream.destroy(toError(reason));
const pushStep = (side: ReadingSide, chunk: unknown): void => side.push(chunk);

/** One side of a web stream, as the methods of a Node stream. */
abstract class Side<State extends WebReadableState | WebWritableState = WebReadableState | WebWritableState> {
  abstract readonly methods: object;
  protected stream: NodeStream | undefined = undefined;

  constructor(protected readonly state: State) {}

  abstract stop(error: Error | null, completion: Completion): void;

  attach(stream: NodeStream): void {
    this.stream = stream;
    this.onSettled();
  }

  onSettled(): void {
    if (this.stream && this.state.status === 'errored') later(destroyStep, this.stream, this.state.storedError);
  }
}

class ReadingSide extends Side<WebReadableState> implements ReadOwner, ReadRequest {
  private context: AsyncContext = undefined;
  readonly methods = {
    read: () => {
      this.context = currentContext();
      this.state.read(this);
    },
  };

  constructor(state: WebReadableState) {
    super(state);
    state.lock(this);
  }

  push(chunk: unknown): void {
    enterContext(this.context);
    (this.stream as Readable).push(chunk);
  }

  onChunk(chunk: unknown): void {
    later(pushStep, this, chunk);
  }

  onEnd(): void {
    later(pushStep, this, null);
  }

  // onSettled() tells the same.
  onFailure(): void {}

  stop(error: Error | null, completion: Completion): void {
    this.state.cancel(error, completion);
  }
}

/** Node's callbacks run in a tick, and never inside the call that they were given to. */
class Reply implements Completion {
  constructor(private readonly done: Callback) {}

  resolve(): void {
    nextTick(this.done);
  }

  reject(reason: unknown): void {
    nextTick(this.done, toError(reason));
  }
}

class WritingSide extends Side<WebWritableState> implements WriteOwner {
  readonly isScript = false;
  readonly methods = {
    write: (chunk: unknown, _encoding: string, done: Callback) => this.state.write(chunk, new Reply(done)),
    final: (done: Callback) => this.state.close(new Reply(done)),
  };

  constructor(state: WebWritableState) {
    super(state);
    state.lock(this);
  }

  // A write's callback waits for the write itself.
  onBackpressure(): void {}
  onErroring(): void {}

  stop(error: Error | null, completion: Completion): void {
    if (error) when(this.state.abort(error)?.promise, completion, resolveStep, rejectStep);
    else if (this.state.isOpen) this.state.close(completion);
    else completion.resolve();
  }
}

function fromSides<S extends NodeStream>(Stream: new (options: never) => S, options: DuplexOptions, sides: Side[]): S {
  const { highWaterMark, encoding, objectMode, decodeStrings, signal, allowHalfOpen = false } = options;
  const destroy = (error: Error | null, done: Callback) => {
    let running = sides.length;
    // A side that is already over refuses to stop, which is no news.
    const onStopped = () => --running === 0 && nextTick(done, error);
    for (const side of sides) side.stop(error, { resolve: onStopped, reject: onStopped });
  };
  const settings = { highWaterMark, encoding, objectMode, decodeStrings, signal, allowHalfOpen, destroy };
  const stream = new Stream(Object.assign(settings, ...sides.map((side) => side.methods)) as never);
  for (const side of sides) side.attach(stream);
  return stream;
}

export function readableFromWeb(source: unknown, options: DuplexOptions = {}): Readable {
  checkObject(options, 'options');
  return fromSides(Readable, options, [new ReadingSide(stateOfArgument(source, 'readableStream'))]);
}

export function writableFromWeb(sink: unknown, options: DuplexOptions = {}): Writable {
  checkObject(options, 'options');
  return fromSides(Writable, options, [new WritingSide(writableStateOfArgument(sink, 'writableStream'))]);
}

export function duplexFromWeb(
  pair: { readable?: unknown; writable?: unknown } = {},
  options: DuplexOptions = {},
): Duplex {
  checkObject(pair, 'pair');
  checkObject(options, 'options');
  const readable = stateOfArgument(pair.readable, 'pair.readable');
  const writable = writableStateOfArgument(pair.writable, 'pair.writable');
  return fromSides(Duplex, options, [new ReadingSide(readable), new WritingSide(writable)]);
}
