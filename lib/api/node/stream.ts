import { defineLazy, defineLazyFunctions } from '../../core/library/lazy';
import { addAbortSignal } from '../../streams/node/abort';
import { asBuffer } from '../../streams/node/chunk';
import { getDefaultHighWaterMark, setDefaultHighWaterMark } from '../../streams/node/defaults';
import { destroy } from '../../streams/node/destroy';
import { Duplex } from '../../streams/node/duplex';
import { finished } from '../../streams/node/finished';
import { Stream } from '../../streams/node/legacy';
import { PassThrough } from '../../streams/node/passthrough';
import { pipeline } from '../../streams/node/pipeline';
import { Readable } from '../../streams/node/readable';
import { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } from '../../streams/node/status';
import { Transform } from '../../streams/node/transform';
import { Writable } from '../../streams/node/writable';

const promisified = Symbol.for('nodejs.util.promisify.custom');
const promises = () => require(import('./stream/promises')).default;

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
defineLazyFunctions(Stream, () => require(import('../../streams/node/compose')), ['compose']);
defineLazyFunctions(Stream, () => require(import('../../streams/node/duplex-pair')), ['duplexPair']);
defineLazy(Stream, 'promises', promises);
defineLazy(finished, promisified, () => promises().finished);
defineLazy(pipeline, promisified, () => promises().pipeline);

export default Stream;
