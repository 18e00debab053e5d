// What a script's source is given.

import { ERR_ILLEGAL_CONSTRUCTOR, ERR_INVALID_ARG_VALUE, ERR_INVALID_THIS } from '../../../core/errors/common';
import { ERR_WRONG_STATE } from '../errors';
import { exposeClass, INTERNAL } from '../idl';
import type { ByteState, Offer } from './byte-state';
import type { ValueState } from './value-state';
import { checkView, transfer } from './views';

const kValues = Symbol('state');
const kBytes = Symbol('state');
const kOffer = Symbol('offer');
const kController = Symbol('controller');

/** Web IDL's `[EnforceRange] unsigned long long`. */
export function toCount(value: unknown, name: string): number {
  const count = Math.trunc(+(value as number));
  if (!(count >= 0 && count <= Number.MAX_SAFE_INTEGER)) throw ERR_INVALID_ARG_VALUE(name, value);
  return count;
}

function valuesOf(controller: ReadableStreamDefaultController): ValueState {
  const state = controller?.[kValues];
  if (state === undefined) throw ERR_INVALID_THIS('ReadableStreamDefaultController');
  return state;
}

function openValuesOf(controller: ReadableStreamDefaultController): ValueState {
  const state = valuesOf(controller);
  if (!state.isOpen) throw ERR_WRONG_STATE('Controller is already closed');
  return state;
}

export class ReadableStreamDefaultController {
  declare readonly [kValues]: ValueState;

  constructor(key: unknown = undefined, state?: ValueState) {
    if (key !== INTERNAL) throw ERR_ILLEGAL_CONSTRUCTOR();
    this[kValues] = state as ValueState;
  }

  get desiredSize(): number | null {
    return valuesOf(this).desiredSize;
  }

  close(): void {
    openValuesOf(this).close();
  }

  enqueue(chunk: unknown = undefined): void {
    openValuesOf(this).push(chunk);
  }

  error(reason: unknown = undefined): void {
    valuesOf(this).error(reason);
  }
}
exposeClass(ReadableStreamDefaultController, () => ({}));

function bytesOf(controller: ReadableByteStreamController): ByteState {
  const state = controller?.[kBytes];
  if (state === undefined) throw ERR_INVALID_THIS('ReadableByteStreamController');
  return state;
}

function checkOpen(state: ByteState): void {
  if (state.isCloseRequested) throw ERR_WRONG_STATE('Controller is already closed');
  if (state.status !== 'readable') throw ERR_WRONG_STATE('ReadableStream is already closed');
}

export class ReadableByteStreamController {
  declare readonly [kBytes]: ByteState;

  constructor(key: unknown = undefined, state?: ByteState) {
    if (key !== INTERNAL) throw ERR_ILLEGAL_CONSTRUCTOR();
    this[kBytes] = state as ByteState;
  }

  get byobRequest(): ReadableStreamBYOBRequest | null {
    const { offer } = bytesOf(this);
    if (offer === undefined) return null;
    offer.request ??= new ReadableStreamBYOBRequest(INTERNAL, this, offer);
    return offer.request as ReadableStreamBYOBRequest;
  }

  get desiredSize(): number | null {
    return bytesOf(this).desiredSize;
  }

  close(): void {
    const state = bytesOf(this);
    checkOpen(state);
    state.close();
    if (state.status === 'errored') throw state.storedError;
  }

  enqueue(chunk: ArrayBufferView): void {
    const state = bytesOf(this);
    checkView(chunk, 'buffer');
    const { buffer, byteOffset, byteLength } = chunk;
    if (byteLength === 0) throw ERR_WRONG_STATE('chunk ArrayBuffer is zero-length or detached');
    checkOpen(state);
    state.push(new Uint8Array(transfer(buffer), byteOffset, byteLength));
  }

  error(reason: unknown = undefined): void {
    bytesOf(this).error(reason);
  }
}
exposeClass(ReadableByteStreamController, () => ({}));

function offerOf(request: ReadableStreamBYOBRequest): Offer {
  const offer = request?.[kOffer];
  if (offer === undefined) throw ERR_INVALID_THIS('ReadableStreamBYOBRequest');
  return offer;
}

const invalidated = () => ERR_WRONG_STATE('This BYOB request has been invalidated');
const detached = () => ERR_WRONG_STATE('Viewed ArrayBuffer is detached');

export class ReadableStreamBYOBRequest {
  declare readonly [kOffer]: Offer;
  declare readonly [kController]: ReadableByteStreamController;

  constructor(key: unknown = undefined, controller?: ReadableByteStreamController, offer?: Offer) {
    if (key !== INTERNAL) throw ERR_ILLEGAL_CONSTRUCTOR();
    this[kOffer] = offer as Offer;
    this[kController] = controller as ReadableByteStreamController;
  }

  get view(): Uint8Array | null {
    return offerOf(this).view;
  }

  respond(bytesWritten: number): void {
    const offer = offerOf(this);
    const count = toCount(bytesWritten, 'bytesWritten');
    if (offer.view === null) throw invalidated();
    if (offer.view.buffer.detached) throw detached();
    this[kController][kBytes].respond(count);
  }

  respondWithNewView(view: ArrayBufferView): void {
    if (offerOf(this).view === null) throw invalidated();
    checkView(view, 'view');
    if (view.buffer.detached) throw detached();
    this[kController][kBytes].respondWithNewView(view);
  }
}
exposeClass(ReadableStreamBYOBRequest, (request) => ({ view: request.view, controller: request[kController] }));
