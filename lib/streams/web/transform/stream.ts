import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_RANGE, ERR_INVALID_THIS } from '../../../core/errors/common';
import { type Callback, exposeClass, INTERNAL, invoke, toCallback, toObject } from '../idl';
import { type ReadableStream, wrapReadable } from '../readable/stream';
import { highWaterMarkOf, toStrategy } from '../strategies';
import { type WritableStream, wrapWritable } from '../writable/stream';
import { type Transformer, TransformState } from './state';

const kSides = Symbol('sides');
const kState = Symbol('state');
const kStream = Symbol('stream');

export interface Sides<In = unknown, Out = unknown> {
  readonly readable: ReadableStream<Out>;
  readonly writable: WritableStream<In>;
  /** Undefined for a stream that was transferred, whose transformer is elsewhere. */
  readonly state: TransformState | undefined;
}

function sidesAround<In, Out>(state: TransformState): Sides<In, Out> {
  return { readable: wrapReadable(state.readable), writable: wrapWritable(state.writable), state };
}

/** The two sides of one of the library's own transformers. */
export function openTransformer<In, Out>(transformer: Transformer): Sides<In, Out> {
  return sidesAround(new TransformState(transformer).awaitStart(undefined));
}

class ScriptTransformer implements Transformer {
  readonly isScript: boolean;
  controller: TransformStreamDefaultController | undefined = undefined;

  constructor(
    private readonly receiver: object,
    private readonly onTransform: Callback | undefined,
    private readonly onFlush: Callback | undefined,
    private readonly onCancel: Callback | undefined,
  ) {
    this.isScript = onTransform !== undefined;
  }

  transform(chunk: unknown, state: TransformState): unknown {
    if (this.onTransform === undefined) return state.enqueue(chunk);
    return invoke(this.onTransform, this.receiver, chunk, this.controller);
  }

  flush(): unknown {
    return this.onFlush && invoke(this.onFlush, this.receiver, this.controller);
  }

  cancel(reason: unknown): unknown {
    return this.onCancel && invoke(this.onCancel, this.receiver, reason);
  }
}

function sidesOf<In, Out>(stream: TransformStream<In, Out>): Sides<In, Out> {
  const sides = stream?.[kSides];
  if (sides === undefined) throw ERR_INVALID_THIS('TransformStream');
  return sides;
}

export class TransformStream<In = unknown, Out = unknown> {
  declare readonly [kSides]: Sides<In, Out>;

  constructor(
    given: unknown = undefined,
    writableStrategy: unknown = undefined,
    readableStrategy: unknown = undefined,
  ) {
    if (given === INTERNAL) {
      this[kSides] = writableStrategy as Sides<In, Out>;
      return;
    }
    const members = toObject(given, 'transformer');
    const input = toStrategy(writableStrategy, 'writableStrategy');
    const output = toStrategy(readableStrategy, 'readableStrategy');
    const cancel = toCallback(members.cancel, 'transformer.cancel');
    const flush = toCallback(members.flush, 'transformer.flush');
    const { readableType } = members;
    const start = toCallback(members.start, 'transformer.start');
    const transform = toCallback(members.transform, 'transformer.transform');
    const { writableType } = members;
    if (readableType !== undefined) throw ERR_INVALID_ARG_RANGE('transformer.readableType', readableType);
    if (writableType !== undefined) throw ERR_INVALID_ARG_RANGE('transformer.writableType', writableType);

    const transformer = new ScriptTransformer(members, transform, flush, cancel);
    const outputMark = highWaterMarkOf(output, 0);
    const state = new TransformState(transformer, highWaterMarkOf(input, 1), input.size, outputMark, output.size);
    this[kSides] = sidesAround(state);
    transformer.controller = new TransformStreamDefaultController(INTERNAL, state, this);
    state.awaitStart(start && invoke(start, members, transformer.controller));
  }

  get readable(): ReadableStream<Out> {
    return sidesOf(this).readable;
  }

  get writable(): WritableStream<In> {
    return sidesOf(this).writable;
  }
}
exposeClass(TransformStream, (stream) => {
  const { readable, writable, state } = sidesOf(stream);
  return { readable, writable, backpressure: state?.isBlocked };
});

function stateOf(controller: TransformStreamDefaultController): TransformState {
  const state = controller?.[kState];
  if (state === undefined) throw ERR_INVALID_THIS('TransformStreamDefaultController');
  return state;
}

export class TransformStreamDefaultController {
  declare readonly [kState]: TransformState;
  declare readonly [kStream]: object | undefined;

  constructor(key: unknown = undefined, state?: TransformState, stream?: object) {
    if (key !== INTERNAL) throw ERR_ILLEGAL_CONSTRUCTOR();
    this[kState] = state as TransformState;
    this[kStream] = stream;
  }

  get desiredSize(): number | null {
    return stateOf(this).readable.desiredSize;
  }

  enqueue(chunk: unknown = undefined): void {
    stateOf(this).enqueue(chunk);
  }

  error(reason: unknown = undefined): void {
    stateOf(this).error(reason);
  }

  terminate(): void {
    stateOf(this).terminate();
  }
}
exposeClass(TransformStreamDefaultController, (controller) => ({ stream: controller[kStream] }));
