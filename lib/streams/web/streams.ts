// The classes of the Streams standard. docs/architecture.md says how they are built.

import './transfer';

export {
  ReadableByteStreamController,
  ReadableStreamBYOBRequest,
  ReadableStreamDefaultController,
} from './readable/controllers';
export { ReadableStreamBYOBReader, ReadableStreamDefaultReader } from './readable/readers';
export { ReadableStream } from './readable/stream';
export { ByteLengthQueuingStrategy, CountQueuingStrategy } from './strategies';
export { TransformStream, TransformStreamDefaultController } from './transform/stream';
export { WritableStreamDefaultController } from './writable/script-sink';
export { WritableStream, WritableStreamDefaultWriter } from './writable/stream';
