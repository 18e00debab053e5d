// A stream decoder for each encoding of the Encoding standard.

import * as buffer from '../../native/buffer';
import * as native from '../../native/text';
import { Buffer } from '../buffer/buffer';
import { Encoding } from '../buffer/encoding';

/** Gives undefined for malformed input, if it is fatal. After that, or `last`, a new stream begins. */
export type Decode = (bytes: Uint8Array, last: boolean) => string | undefined;

// Where the standard means a wider character set than ICU does by the same name.
const ICU_NAMES: Record<string, string> = { gbk: 'gb18030', 'euc-kr': 'windows-949', 'iso-8859-8-i': 'iso-8859-8' };

/** How many bytes at the end are the valid start of a character. */
function unfinishedUtf8(bytes: Uint8Array): number {
  const { length } = bytes;
  let back = 1;
  while (back < 3 && (bytes[length - back] & 0xc0) === 0x80) back++;
  const lead = bytes[length - back];
  if (!(lead >= 0xc2 && lead <= 0xf4) || back >= Math.clz32(~lead << 24)) return 0;
  if (back === 1) return 1;
  const second = bytes[length - back + 1];
  const least = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
  const most = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
  return second >= least && second <= most ? back : 0;
}

function utf8Decoder(fatal: boolean): Decode {
  let held: Uint8Array | undefined;
  return (chunk, last) => {
    const bytes = held ? Buffer.concat([held, chunk]) : chunk;
    held = undefined;
    const end = last ? bytes.length : bytes.length - unfinishedUtf8(bytes);
    if (fatal && !buffer.isUtf8(end === bytes.length ? bytes : bytes.subarray(0, end))) return undefined;
    if (end < bytes.length) held = new Uint8Array(bytes.subarray(end));
    return buffer.decode(bytes, 0, end, Encoding.Utf8);
  };
}

function decodeUserDefined(bytes: Uint8Array): string {
  const units = Uint16Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xf700 + byte));
  return buffer.decode(units, 0, units.byteLength, Encoding.Utf16le);
}

export function openDecoder(encoding: string, fatal: boolean): Decode | undefined {
  if (encoding === 'utf-8') return utf8Decoder(fatal);
  if (encoding === 'x-user-defined') return decodeUserDefined;
  const decoder = native.openDecoder(ICU_NAMES[encoding] ?? encoding, fatal);
  return decoder && ((bytes, last) => native.decode(decoder, bytes, last));
}
