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

/** For single-byte encodings that ICU lacks or maps otherwise: runs of characters, by their first byte. */
const CORRECTIONS: Record<string, Record<number, string>> = {
  ibm866: { 26: '\x1a', 28: '\x1c', 127: '\x7f' },
  'koi8-u': { 174: 'ў', 190: 'Ў' },
  'windows-874': { 219: '\ufffd'.repeat(4), 252: '\ufffd'.repeat(4) },
  'windows-1253': { 170: '\ufffd' },
  'windows-1255': { 202: '\u05ba' },
  'iso-8859-16': {
    160: '\xa0ĄąŁ€„Š§š©Ș«Ź\xadźŻ°±ČłŽ”¶·žčș»ŒœŸżÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚßàáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ',
  },
  'x-user-defined': { 128: String.fromCharCode(...Array.from({ length: 0x80 }, (_, i) => 0xf780 + i)) },
};

function correctedTable(encoding: string): Uint16Array {
  const table = Uint16Array.from({ length: 256 }, (_, byte) => byte);
  const decoder = native.openDecoder(encoding, false);
  const base = (decoder && native.decode(decoder, Uint8Array.from(table), true)) ?? '';
  for (const [first, run] of [['0', base], ...Object.entries(CORRECTIONS[encoding])]) {
    table.set(
      Array.from(run, (char) => char.charCodeAt(0)),
      Number(first),
    );
  }
  return table;
}

function tableDecoder(table: Uint16Array, fatal: boolean): Decode {
  return (bytes) => {
    const units = new Uint16Array(bytes.length);
    for (let i = 0; i < bytes.length; i++) units[i] = table[bytes[i]];
    return fatal && units.includes(0xfffd) ? undefined : buffer.decode(units, 0, units.byteLength, Encoding.Utf16le);
  };
}

export function openDecoder(encoding: string, fatal: boolean): Decode | undefined {
  if (encoding === 'utf-8') return utf8Decoder(fatal);
  if (encoding in CORRECTIONS) return tableDecoder(correctedTable(encoding), fatal);
  const decoder = native.openDecoder(ICU_NAMES[encoding] ?? encoding, fatal);
  return decoder && ((bytes, last) => native.decode(decoder, bytes, last));
}
