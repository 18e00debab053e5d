// Values to bytes and back, in the format that Node reads and writes.

import * as native from '../../native/serializer';
import { FastBuffer } from '../buffer/buffer';
import { defineError } from '../errors/define';
import { inspectValue } from '../errors/describe';
import { isAnyArrayBuffer, isArrayBuffer } from '../util/types';

const ERR_BAD_ARGUMENT = defineError(
  'ERR_INVALID_ARG_TYPE',
  TypeError,
  (name: string, expected: string) => `${name} must be ${expected}`,
);

let writerOf: (serializer: Serializer) => native.Writer;
let readerOf: (deserializer: Deserializer) => native.Reader;

export class Serializer {
  readonly #writer = native.newWriter();
  declare _getDataCloneError: (message: string) => Error;

  static {
    writerOf = (serializer) => serializer.#writer;
    Serializer.prototype._getDataCloneError = Error;
  }

  writeHeader(): void {
    native.writeHeader(this.#writer);
  }

  writeValue(value: unknown): boolean {
    return native.writeValue(this.#writer, this, value);
  }

  releaseBuffer(): Buffer {
    return new FastBuffer(native.release(this.#writer));
  }

  transferArrayBuffer(id: number, arrayBuffer: unknown): void {
    const index = id >>> 0;
    if (!isArrayBuffer(arrayBuffer)) throw ERR_BAD_ARGUMENT('arrayBuffer', 'an ArrayBuffer');
    native.transferOut(this.#writer, index, arrayBuffer);
  }

  writeUint32(value: number): void {
    native.writeUint32(this.#writer, value >>> 0);
  }

  writeUint64(high: number, low: number): void {
    native.writeUint64(this.#writer, high >>> 0, low >>> 0);
  }

  writeDouble(value: number): void {
    native.writeDouble(this.#writer, +value);
  }

  writeRawBytes(source: unknown): void {
    if (!ArrayBuffer.isView(source)) throw ERR_BAD_ARGUMENT('source', 'a TypedArray or a DataView');
    native.writeBytes(this.#writer, source);
  }

  _setTreatArrayBufferViewsAsHostObjects(enabled: unknown): void {
    native.askAboutViews(this.#writer, Boolean(enabled));
  }
}

export class Deserializer {
  readonly #reader: native.Reader;
  readonly buffer: ArrayBufferView;

  static {
    readerOf = (deserializer) => deserializer.#reader;
  }

  constructor(buffer: unknown) {
    if (!ArrayBuffer.isView(buffer)) throw ERR_BAD_ARGUMENT('buffer', 'a TypedArray or a DataView');
    this.#reader = native.newReader(buffer);
    this.buffer = buffer;
  }

  readHeader(): boolean {
    return native.readHeader(this.#reader);
  }

  readValue(): unknown {
    return native.readValue(this.#reader, this);
  }

  getWireFormatVersion(): number {
    return native.version(this.#reader);
  }

  transferArrayBuffer(id: number, arrayBuffer: unknown): void {
    const index = id >>> 0;
    if (!isAnyArrayBuffer(arrayBuffer)) throw ERR_BAD_ARGUMENT('arrayBuffer', 'an ArrayBuffer or SharedArrayBuffer');
    native.transferIn(this.#reader, index, arrayBuffer);
  }

  readUint32(): number {
    return native.readUint32(this.#reader);
  }

  readUint64(): [number, number] {
    return native.readUint64(this.#reader);
  }

  readDouble(): number {
    return native.readDouble(this.#reader);
  }

  readRawBytes(length: number): Buffer {
    const count = Math.trunc(+length) || 0;
    const start = native.skipBytes(this.#reader, count);
    return new FastBuffer(this.buffer.buffer as ArrayBuffer, this.buffer.byteOffset + start, count);
  }
}

interface ViewClass {
  new (buffer: ArrayBuffer, offset: number, length: number): ArrayBufferView;
  name: string;
  BYTES_PER_ELEMENT?: number;
}

// A view is written as its place in this list, its size and its bytes. Float16Array is not in the snapshot.
const VIEW_NAMES = [
  ...['Int8Array', 'Uint8Array', 'Uint8ClampedArray', 'Int16Array', 'Uint16Array', 'Int32Array', 'Uint32Array'],
  ...['Float32Array', 'Float64Array', 'DataView', 'Buffer', 'BigInt64Array', 'BigUint64Array', 'Float16Array'],
];

function viewName(view: ArrayBufferView): string {
  return view instanceof FastBuffer ? 'Buffer' : (view as Uint8Array)[Symbol.toStringTag];
}

export class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  _writeHostObject(view: object): void {
    const kind = ArrayBuffer.isView(view) ? VIEW_NAMES.indexOf(viewName(view)) : -1;
    if (kind < 0) throw this._getDataCloneError(`Unserializable host object: ${inspectValue(view)}`);
    this.writeUint32(kind);
    this.writeUint32((view as ArrayBufferView).byteLength);
    this.writeRawBytes(view);
  }
}

export class DefaultDeserializer extends Deserializer {
  _readHostObject(): unknown {
    const name = VIEW_NAMES[this.readUint32()];
    if (name === undefined) throw new Error('Unable to deserialize cloned data.');
    const View = (name === 'Buffer' ? FastBuffer : Reflect.get(globalThis, name)) as ViewClass;
    const unit = View.BYTES_PER_ELEMENT ?? 1;
    const raw = this.readRawBytes(this.readUint32());
    const bytes = raw.byteOffset % unit === 0 ? raw : new Uint8Array(raw);
    return new View(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / unit);
  }
}

export function serialize(value: unknown): Buffer {
  return serializeWith(new DefaultSerializer(), value);
}

export function deserialize(buffer: unknown): unknown {
  return deserializeWith(new DefaultDeserializer(buffer));
}

export function serializeWith(serializer: Serializer, value: unknown): Buffer {
  try {
    serializer.writeHeader();
    serializer.writeValue(value);
    return serializer.releaseBuffer();
  } finally {
    native.finishWriting(writerOf(serializer));
  }
}

export function deserializeWith(deserializer: Deserializer): unknown {
  try {
    deserializer.readHeader();
    return deserializer.readValue();
  } finally {
    native.finishReading(readerOf(deserializer));
  }
}
