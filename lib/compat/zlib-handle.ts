// A zlib stream's `_handle`. pngjs calls writeSync() on it, and ssh2 makes its own from the constructor.

import { ERR_INVALID_ARG_VALUE, ERR_INVALID_STATE } from '../core/errors/common';
import { checkInteger } from '../core/errors/validate';
import { constants as z } from '../io/zlib/constants';
import { Format, makePlan } from '../io/zlib/settings';
import { type CodecStream, kOnPool, kSession, openSession } from '../io/zlib/stream';
import * as native from '../native/zlib';

const FORMAT_OF_MODE = new Map<unknown, Format>([
  [z.DEFLATE, Format.Deflate],
  [z.INFLATE, Format.Inflate],
  [z.GZIP, Format.Gzip],
  [z.GUNZIP, Format.Gunzip],
  [z.DEFLATERAW, Format.DeflateRaw],
  [z.INFLATERAW, Format.InflateRaw],
  [z.UNZIP, Format.Unzip],
]);

const handles = new WeakMap<CodecStream, Zlib>();

function part(bytes: Uint8Array, offset: number, length: number, name: string): Uint8Array {
  checkInteger(offset, `${name}Offset`, 0, bytes.length);
  checkInteger(length, `${name}Length`, 0, bytes.length - offset);
  return bytes.subarray(offset, offset + length);
}

class Zlib {
  declare onerror?: (message: string, errno?: number, code?: string) => void;
  session: native.Session | undefined;
  /** The stream whose session this is, unless a package made the handle. */
  stream: CodecStream | undefined;
  /** After each write: the room left in the output, and the input left. */
  #left: Uint32Array | undefined;
  readonly #mode: unknown;

  constructor(mode?: unknown) {
    this.#mode = mode;
  }

  init(
    windowBits: number,
    level: number,
    memLevel: number,
    strategy: number,
    left: Uint32Array,
    _onWritten: unknown,
    dictionary?: unknown,
  ): void {
    const format = FORMAT_OF_MODE.get(this.#mode);
    if (format === undefined) throw ERR_INVALID_ARG_VALUE('mode', this.#mode);
    this.session = native.open(makePlan(format, { windowBits, level, memLevel, strategy, dictionary }));
    this.#left = left;
  }

  writeSync(
    flush: number,
    input: Uint8Array | null,
    inputOffset: number,
    inputLength: number,
    output: Uint8Array,
    outputOffset: number,
    outputLength: number,
  ): void {
    const session = this.stream ? openSession(this.stream) : this.session;
    if (!session) throw ERR_INVALID_STATE('zlib binding closed');
    const given = input ? part(input, inputOffset, inputLength, 'input') : new Uint8Array(0);
    const room = part(output, outputOffset, outputLength, 'output');
    let progress: native.Progress;
    try {
      progress = native.wholeSync(session, given, flush, room.length);
    } catch (error) {
      this.#fail(error as NodeJS.ErrnoException);
      return;
    }
    const [written, consumed] = progress;
    room.set(new Uint8Array(written));
    const left: Uint32Array = this.#left ?? Reflect.get(this.stream as CodecStream, '_writeState');
    left.set([room.length - written.byteLength, given.length - consumed]);
  }

  close(): void {
    // Closing a session that the thread pool has would wait for it. The stream closes that one when it is destroyed.
    if (this.session && !this.stream?.[kOnPool]) native.close(this.session);
    this.session = undefined;
  }

  #fail(error: NodeJS.ErrnoException): void {
    if (this.onerror) this.onerror(error.message, error.errno, error.code);
    else throw error;
  }
}

export function handleOf(stream: CodecStream): Zlib | null {
  const session = stream[kSession];
  return session ? handles.getOrInsertComputed(stream, () => Object.assign(new Zlib(), { session, stream })) : null;
}

/** minizlib puts back the handle that it has read, and pngjs puts null in its place. */
export function setHandle(stream: CodecStream, handle: unknown): void {
  stream[kSession] = (handle instanceof Zlib && handle.session) || null;
}
