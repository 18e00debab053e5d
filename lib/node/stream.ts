import { defineLazy } from '../internal/lazy';
import { addAbortSignal } from '../internal/stream/abort';
import { asBuffer } from '../internal/stream/chunk';
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from '../internal/stream/defaults';
import { destroy } from '../internal/stream/destroy';
import { Duplex } from '../internal/stream/duplex';
import { finished } from '../internal/stream/finished';
import { Stream } from '../internal/stream/legacy';
import { PassThrough } from '../internal/stream/passthrough';
import { pipeline } from '../internal/stream/pipeline';
import { Readable } from '../internal/stream/readable';
import { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } from '../internal/stream/status';
import { Transform } from '../internal/stream/transform';
import { Writable } from '../internal/stream/writable';

const promisified = Symbol.for('nodejs.util.promisify.custom');
const promises = () => require('./stream/promises').default;

Object.assign(Stream, {
  Stream,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  addAbortSignal,
  destroy,
  finished,
  pipeline,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  // The readable-stream package calls these when it is told to use the built-in streams.
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value: unknown) => value instanceof Uint8Array,
  _uint8ArrayToBuffer: asBuffer,
});
defineLazy(Stream, 'compose', () => require('../internal/stream/compose').compose);
defineLazy(Stream, 'duplexPair', () => require('../internal/stream/duplex-pair').duplexPair);
defineLazy(Stream, 'promises', promises);
defineLazy(finished, promisified, () => promises().finished);
defineLazy(pipeline, promisified, () => promises().pipeline);

export default Stream;
