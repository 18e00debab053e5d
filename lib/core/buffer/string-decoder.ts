import * as native from '../../native/buffer';
import { callableClass } from '../classes/callable';
import { ERR_INVALID_THIS, ERR_UNKNOWN_ENCODING } from '../errors/common';
import { checkBytes } from '../errors/validate';
import { Buffer, FastBuffer } from './buffer';
import { Encoding, normalizeEncoding, toEncoding } from './encoding';

const kEncoding = Symbol('encoding');
// The start of a character whose end has not come yet.
const kHeld = Symbol('held');

function utf8SequenceSize(lead: number): number {
  const ones = Math.clz32(~lead << 24);
  return ones <= 4 ? ones : 0;
}

/** How many bytes at the end must wait for more. */
function unfinished(bytes: Uint8Array, encoding: Encoding, held: number): number {
  const { length } = bytes;
  switch (encoding) {
    case Encoding.Utf8:
      for (let back = 1; back <= 3 && back <= length; back++) {
        const size = utf8SequenceSize(bytes[length - back]);
        if (size !== 1) return size > back ? back : 0;
      }
      return 0;
    case Encoding.Utf16le:
      if (length % 2 === 1) return length === 3 && held === 2 ? 3 : 1;
      return (bytes[length - 1] & 0xfc) === 0xd8 ? 2 : 0;
    case Encoding.Base64:
    case Encoding.Base64Url:
      return length % 3;
    default:
      return 0;
  }
}

class StringDecoderMembers {
  declare encoding: BufferEncoding;
  declare [kEncoding]: Encoding;
  declare [kHeld]: Uint8Array | undefined;

  write(chunk: string | NodeJS.ArrayBufferView): string {
    if (typeof chunk === 'string') return chunk;
    checkBytes(chunk, 'buf');
    const encoding = this[kEncoding];
    if (encoding === undefined) throw ERR_INVALID_THIS('StringDecoder');
    let bytes = chunk instanceof Uint8Array ? chunk : new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    const held = this[kHeld];
    if (held) bytes = Buffer.concat([held, bytes]);
    const end = bytes.length - unfinished(bytes, encoding, held?.length ?? 0);
    this[kHeld] = end < bytes.length ? new Uint8Array(bytes.subarray(end)) : undefined;
    return native.decode(bytes, 0, end, encoding);
  }

  end(chunk?: string | NodeJS.ArrayBufferView): string {
    const text = chunk === undefined ? '' : this.write(chunk);
    const held = this[kHeld];
    this[kHeld] = undefined;
    return held ? text + native.decode(held, 0, held.length, this[kEncoding]) : text;
  }

  // The rest is undocumented, but old packages use it.

  text(bytes: Buffer, offset: number): string {
    this[kHeld] = undefined;
    return this.write(bytes.subarray(offset));
  }

  get lastChar(): Buffer {
    const bytes = new FastBuffer(4);
    bytes.set(this[kHeld] ?? []);
    return bytes;
  }

  get lastNeed(): number {
    return this.lastTotal - (this[kHeld]?.length ?? 0);
  }

  get lastTotal(): number {
    const held = this[kHeld];
    if (!held) return 0;
    if (this[kEncoding] === Encoding.Utf8) return utf8SequenceSize(held[0]);
    if (this[kEncoding] === Encoding.Utf16le) return held.length === 1 ? 2 : 4;
    return 3;
  }
}

export type StringDecoder = StringDecoderMembers;
export const StringDecoder = callableClass(function StringDecoder(
  this: StringDecoderMembers,
  encoding?: string | null,
) {
  const name = normalizeEncoding(encoding);
  if (name === undefined) throw ERR_UNKNOWN_ENCODING(encoding);
  this.encoding = name;
  this[kEncoding] = toEncoding(name);
  this[kHeld] = undefined;
}, StringDecoderMembers);
