import { defineCodec } from '../../core/classes/codecs';
import { allowProxies } from '../../core/classes/proxied';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../../core/classes/web-interface';
import {
  ERR_INVALID_ARG_TYPE,
  ERR_INVALID_ARG_VALUE,
  ERR_INVALID_STATE,
  ERR_INVALID_THIS,
  ERR_MISSING_ARGS,
} from '../../core/errors/common';
import { lazy } from '../../core/library/lazy';
import { encodeUtf8, TextDecoder } from '../../core/text/encoding';
import { isAnyArrayBuffer } from '../../core/util/types';
import type { ReadableStream } from './streams';

const streaming = lazy(() => require(import('./blob-stream')));

/** Bytes that are read when they are wanted, from a file. */
export interface StoredPart {
  length: number;
  subarray(start: number, end: number): StoredPart;
  /** Each chunk has its buffer to itself. */
  chunks(): AsyncIterable<Uint8Array>;
}

/** Parts never change, so blobs share them. */
export type Part = Uint8Array | StoredPart;

interface BlobOptions {
  type?: unknown;
  endings?: unknown;
}

// Properties and not private fields, so that assert and Jest can tell two blobs apart.
const kSize = Symbol('size');
const kType = Symbol('type');
const kName = Symbol('name');
const kLastModified = Symbol('lastModified');

export let partsOf: (blob: Blob) => readonly Part[];
export let isBlob: (value: unknown) => value is Blob;
/** Replaces the contents of a blob that has just been made. */
export let fillBlob: <B extends Blob>(blob: B, parts: readonly Part[]) => B;

type BlobSource = Blob | ArrayBufferLike | ArrayBufferView | string;

function toSource(source: unknown): BlobSource {
  if (typeof source === 'string' || ArrayBuffer.isView(source) || isBlob(source) || isAnyArrayBuffer(source))
    return source;
  return `${source}`;
}

function toParts(source: BlobSource, nativeEndings: boolean): readonly Part[] {
  if (typeof source === 'string') return [encodeUtf8(nativeEndings ? source.replace(/\r\n?/g, '\n') : source)];
  if (isBlob(source)) return partsOf(source);
  if (!ArrayBuffer.isView(source)) return [new Uint8Array(new Uint8Array(source))];
  return [new Uint8Array(new Uint8Array(source.buffer, source.byteOffset, source.byteLength))];
}

function mediaType(given: unknown): string {
  const type = `${given}`;
  return /[^ -~]/.test(type) ? '' : type.toLowerCase();
}

// Web IDL's [Clamp] rounds a half to even.
function toOffset(given: unknown, size: number): number {
  const number = +(given as number) || 0;
  const whole = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return whole < 0 ? Math.max(size + whole, 0) : Math.min(whole, size);
}

async function readAll(blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  const parts = partsOf(blob);
  const bytes = new Uint8Array(sizeOf(parts));
  let offset = 0;
  const add = (chunk: Uint8Array) => {
    bytes.set(chunk, offset);
    offset += chunk.length;
  };
  for (const part of parts) {
    if (part instanceof Uint8Array) add(part);
    else for await (const chunk of part.chunks()) add(chunk);
  }
  return bytes;
}

function sizeOf(parts: readonly Part[]): number {
  return parts.reduce((size, part) => size + part.length, 0);
}

export class Blob {
  #parts: readonly Part[];
  declare [kSize]: number;
  declare readonly [kType]: string;

  static {
    isBlob = (value): value is Blob => typeof value === 'object' && value !== null && #parts in value;
    partsOf = (blob) => Blob.#checked(blob).#parts;
    fillBlob = (blob, parts) => {
      blob.#parts = parts;
      blob[kSize] = sizeOf(parts);
      return blob;
    };
  }

  static #checked(blob: unknown): Blob {
    if (!isBlob(blob)) throw ERR_INVALID_THIS('Blob');
    return blob;
  }

  constructor(sources: Iterable<unknown> = [], options: BlobOptions | null = null) {
    const iterate = typeof sources === 'object' ? sources?.[Symbol.iterator] : undefined;
    if (typeof iterate !== 'function') throw ERR_INVALID_ARG_TYPE('sources', 'a sequence', sources);
    // Web IDL converts each source as it is yielded, and all of them before the options.
    const converted = Array.from({ [Symbol.iterator]: () => iterate.call(sources) }, toSource);
    if (typeof options !== 'object' && typeof options !== 'function')
      throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
    const { endings = 'transparent' } = options ?? {};
    const ending = `${endings}`;
    if (ending !== 'transparent' && ending !== 'native') throw ERR_INVALID_ARG_VALUE('options.endings', endings);
    const { type = '' } = options ?? {};
    this[kType] = mediaType(type);
    this.#parts = converted.flatMap((source) => toParts(source, ending === 'native'));
    this[kSize] = sizeOf(this.#parts);
  }

  get size(): number {
    return Blob.#checked(this)[kSize];
  }

  get type(): string {
    return Blob.#checked(this)[kType];
  }

  slice(start: unknown = 0, end: unknown = undefined, type: unknown = ''): Blob {
    const size = Blob.#checked(this)[kSize];
    let from = toOffset(start, size);
    let to = end === undefined ? size : toOffset(end, size);
    const parts: Part[] = [];
    for (const part of this.#parts) {
      if (to <= Math.max(from, 0)) break;
      if (from < part.length) parts.push(part.subarray(Math.max(from, 0), Math.min(to, part.length)));
      from -= part.length;
      to -= part.length;
    }
    return fillBlob(new Blob([], { type }), parts);
  }

  bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return readAll(this);
  }

  async arrayBuffer(): Promise<ArrayBuffer> {
    return (await readAll(this)).buffer;
  }

  async text(): Promise<string> {
    return new TextDecoder().decode(await readAll(this));
  }

  stream(): ReadableStream<Uint8Array> {
    const parts = partsOf(this);
    return streaming().streamOfParts(parts);
  }

  textStream(): ReadableStream<string> {
    const { TextDecoderStream } = require(import('./encoding-streams'));
    return streaming().streamOfParts(partsOf(this)).pipeThrough(new TextDecoderStream());
  }

  [kInspect](depth: number, options: InspectOptions): unknown {
    return depth < 0 ? this : `Blob ${inspectInner({ size: this.size, type: this.type }, options)}`;
  }
}
allowProxies(Blob);
exposeInterface(Blob, 'Blob');

export class File extends Blob {
  declare readonly [kName]: string;
  declare readonly [kLastModified]: number;

  static #checked(file: unknown): File {
    if (!isBlob(file) || !(kName in file)) throw ERR_INVALID_THIS('File');
    return file as File;
  }

  constructor(
    sources: Iterable<unknown>,
    name: unknown,
    options: (BlobOptions & { lastModified?: unknown }) | null = null,
  ) {
    if (arguments.length < 2) throw ERR_MISSING_ARGS('fileBits', 'fileName');
    super(sources, options);
    const { lastModified = Date.now() } = options ?? {};
    this[kName] = `${name}`.toWellFormed();
    this[kLastModified] = +(lastModified as number) || 0;
  }

  get name(): string {
    return File.#checked(this)[kName];
  }

  get lastModified(): number {
    return File.#checked(this)[kLastModified];
  }

  override [kInspect](depth: number, options: InspectOptions): unknown {
    const { size, type, name, lastModified } = this;
    return depth < 0 ? this : `File ${inspectInner({ size, type, name, lastModified }, options)}`;
  }
}
allowProxies(File);
exposeInterface(File, 'File');

function partsToClone(blob: Blob): Uint8Array[] {
  return partsOf(blob).map((part) => {
    if (!(part instanceof Uint8Array)) throw ERR_INVALID_STATE('File-backed Blobs are not cloneable');
    // A slice would take all that it was cut from with it.
    return part.length === part.buffer.byteLength ? part : part.slice();
  });
}

defineCodec(module.id, Blob, {
  pack: (blob) => ({ parts: partsToClone(blob), type: blob.type }),
  unpack: ({ parts, type }) => fillBlob(new Blob([], { type }), parts),
});
defineCodec(module.id, File, {
  pack: (file) => ({ parts: partsToClone(file), name: file.name, type: file.type, lastModified: file.lastModified }),
  unpack: ({ parts, name, ...options }) => fillBlob(new File([], name, options), parts),
});
