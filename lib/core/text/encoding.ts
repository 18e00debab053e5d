import * as buffer from '../../native/buffer';
import * as native from '../../native/text';
import { LARGEST_INLINE, newMemory } from '../buffer/allocate';
import { encode } from '../buffer/codec';
import { Encoding } from '../buffer/encoding';
import { unproxied } from '../classes/proxied';
import { exposeInterface, type InspectOptions, inspectInner, kInspect } from '../classes/web-interface';
import { ERR_INVALID_ARG_TYPE, ERR_INVALID_THIS } from '../errors/common';
import { checkString } from '../errors/validate';
import { lazy } from '../library/lazy';
import { isAnyArrayBuffer, isUint8Array } from '../util/types';
import { type Decode, openDecoder } from './charsets';
import { ERR_ENCODING_INVALID_ENCODED_DATA, ERR_ENCODING_NOT_SUPPORTED } from './errors';
import { encodingOfLabel } from './labels';

function readOptions(options: unknown): Record<string, unknown> | undefined {
  if (options === undefined || options === null) return undefined;
  if (typeof options !== 'object' && typeof options !== 'function')
    throw ERR_INVALID_ARG_TYPE('options', 'Object', options);
  return options as Record<string, unknown>;
}

function toBytes(input: unknown): Uint8Array {
  if (isUint8Array(input)) return input;
  if (input === undefined) return new Uint8Array(0);
  // A detached buffer counts as empty, but no view can be made of it.
  if (ArrayBuffer.isView(input))
    return input.buffer.byteLength === 0
      ? new Uint8Array(0)
      : new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (isAnyArrayBuffer(input)) return input.byteLength === 0 ? new Uint8Array(0) : new Uint8Array(input);
  throw ERR_INVALID_ARG_TYPE('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);
}

// Text that is short enough to be copied from here is not measured first.
const scratch = lazy(() => new Uint8Array(3 * LARGEST_INLINE));

/** The result has its buffer to itself. */
export function encodeUtf8(text: string): Uint8Array<ArrayBuffer> {
  const { length } = text;
  if (length > LARGEST_INLINE) {
    const bytes = new Uint8Array(newMemory(buffer.byteLength(text, Encoding.Utf8)));
    buffer.write(bytes, 0, bytes.length, text, Encoding.Utf8);
    return bytes;
  }
  // An array this small needs no memory outside V8's heap, unless C++ is given it to write into.
  const ascii = new Uint8Array(length);
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    if (code >= 0x80) return scratch().slice(0, buffer.write(scratch(), 0, 3 * length, text, Encoding.Utf8));
    ascii[i] = code;
  }
  return ascii;
}

export class TextEncoder {
  #encoding = 'utf-8';

  static #check(value: unknown): TextEncoder {
    if (typeof value === 'object' && value !== null && #encoding in value) return value;
    if (unproxied(value) === value) throw ERR_INVALID_THIS('TextEncoder');
    return TextEncoder.#check(unproxied(value));
  }

  get encoding(): string {
    return TextEncoder.#check(this).#encoding;
  }

  encode(input: unknown = ''): Uint8Array<ArrayBuffer> {
    TextEncoder.#check(this);
    return encodeUtf8(`${input}`);
  }

  encodeInto(source: string, destination: Uint8Array): { read: number; written: number } {
    TextEncoder.#check(this);
    checkString(source, 'src');
    if (!isUint8Array(destination)) throw ERR_INVALID_ARG_TYPE('dest', 'Uint8Array', destination);
    const room = destination.length;
    const written = encode(destination, 0, room, source, Encoding.Utf8);
    // With room left for any character, all was read.
    return { read: room - written >= 4 ? source.length : native.utf16Length(destination, written), written };
  }

  [kInspect](depth: number, options?: InspectOptions): string | this {
    const { encoding } = TextEncoder.#check(this);
    return depth < 0 ? this : inspectInner({ encoding }, { ...options, depth: depth + 1 });
  }
}
exposeInterface(TextEncoder, 'TextEncoder');

export class TextDecoder {
  #encoding: string;
  #fatal: boolean;
  #ignoreBOM: boolean;
  #decode: Decode;
  #atStart = true;

  static #check(value: unknown): TextDecoder {
    if (typeof value === 'object' && value !== null && #encoding in value) return value;
    if (unproxied(value) === value) throw ERR_INVALID_THIS('TextDecoder');
    return TextDecoder.#check(unproxied(value));
  }

  constructor(label: unknown = 'utf-8', options: unknown = undefined) {
    const name = `${label}`;
    const { fatal, ignoreBOM } = readOptions(options) ?? {};
    this.#fatal = Boolean(fatal);
    this.#ignoreBOM = Boolean(ignoreBOM);
    const encoding = name === 'utf-8' ? name : encodingOfLabel(name);
    const decode = encoding && openDecoder(encoding, this.#fatal);
    if (!decode) throw ERR_ENCODING_NOT_SUPPORTED(name);
    this.#encoding = encoding;
    this.#decode = decode;
  }

  decode(input: unknown = undefined, options: unknown = undefined): string {
    const decoder = TextDecoder.#check(this);
    const last = !readOptions(options)?.stream;
    const text = decoder.#decode(toBytes(input), last);
    const atStart = decoder.#atStart;
    decoder.#atStart = last || text === undefined || (atStart && text === '');
    if (text === undefined) throw ERR_ENCODING_INVALID_ENCODED_DATA(decoder.#encoding);
    const skipsMark =
      atStart && text.startsWith('\ufeff') && !decoder.#ignoreBOM && decoder.#encoding.startsWith('utf-');
    return skipsMark ? text.slice(1) : text;
  }

  get encoding(): string {
    return TextDecoder.#check(this).#encoding;
  }

  get fatal(): boolean {
    return TextDecoder.#check(this).#fatal;
  }

  get ignoreBOM(): boolean {
    return TextDecoder.#check(this).#ignoreBOM;
  }

  [kInspect](depth: number, options?: InspectOptions): string | this {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#check(this);
    if (depth < 0) return this;
    return `${this.constructor.name} ${inspectInner({ encoding, fatal, ignoreBOM }, { ...options, depth: depth + 1 })}`;
  }
}
exposeInterface(TextDecoder, 'TextDecoder');
