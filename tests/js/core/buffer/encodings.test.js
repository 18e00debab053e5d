// Seeded properties of the encodings, against models that are written out from their specifications.

const assert = require('node:assert/strict');
const { isAscii, isUtf8, transcode } = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('node:test');
const { seededRandom } = require('../../support/random.js');

// Around the widths of the vector instructions, where the native code changes from one path to another.
const SIZES = [0, 1, 2, 3, 4, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 257, 1023, 4099];
const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
// Those at which the validity of UTF-8 changes.
const EDGE_BYTES = [
  0, 0x7f, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1, 0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xff,
];

const fromCodes = (codes) => Array.from(codes, (code) => String.fromCodePoint(code)).join('');
const codeUnits = (text) => Array.from({ length: text.length }, (_, i) => text.charCodeAt(i));

/** Texts of every size: ASCII, Latin-1, two-byte, and with emoji and lone surrogates. Half are mostly ASCII. */
function* texts(seed) {
  const random = seededRandom(seed);
  const pickers = [
    () => random(0x80),
    () => random(0x100),
    () => random(0xd800),
    () => [random(0x800), 0xd800 + random(0x800), 0x10000 + random(0x100000)][random(3)],
  ];
  for (const size of SIZES) {
    for (const pick of pickers) {
      for (const rarity of [1, 40])
        yield fromCodes(Array.from({ length: size }, () => (random(rarity) ? random(0x80) : pick())));
    }
  }
}

/** Random bytes, bytes from EDGE_BYTES, and UTF-8 that is valid or has one byte spoilt, at odd offsets. */
function* byteStrings(seed) {
  const random = seededRandom(seed);
  const placed = (bytes) => {
    const offset = random(8);
    return Buffer.from([...Array(offset).fill(0xe2), ...bytes, 0x80]).subarray(offset, -1);
  };
  for (const length of SIZES) {
    yield placed(Array.from({ length }, () => random(256)));
    yield placed(Array.from({ length }, () => EDGE_BYTES[random(EDGE_BYTES.length)]));
  }
  for (const text of texts(seed)) {
    const bytes = encodeUtf8(text);
    if (bytes.length > 0 && random(2)) bytes[random(bytes.length)] = EDGE_BYTES[random(EDGE_BYTES.length)];
    yield placed(bytes);
  }
}

function encodeUtf8(text) {
  return [...text.toWellFormed()].flatMap((character) => {
    const code = character.codePointAt(0);
    if (code < 0x80) return [code];
    const tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    const rest = Array.from({ length: tail }, (_, i) => 0x80 | ((code >> (6 * (tail - 1 - i))) & 0x3f));
    return [[0, 0xc0, 0xe0, 0xf0][tail] | (code >> (6 * tail)), ...rest];
  });
}

/** The Encoding standard's decoder: the longest start of a valid sequence becomes one U+FFFD. */
function decodeUtf8(bytes) {
  const codes = [];
  let isValid = true;
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at++];
    let needed = lead < 0x80 ? 0 : lead < 0xc2 || lead > 0xf4 ? -1 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    let code = needed > 0 ? lead & (0x3f >> needed) : lead;
    let [low, high] = [{ 224: 0xa0, 240: 0x90 }[lead] ?? 0x80, { 237: 0x9f, 244: 0x8f }[lead] ?? 0xbf];
    for (; needed > 0 && bytes[at] >= low && bytes[at] <= high; needed--) {
      code = (code << 6) | (bytes[at++] & 0x3f);
      [low, high] = [0x80, 0xbf];
    }
    isValid &&= needed === 0;
    codes.push(needed === 0 ? code : 0xfffd);
  }
  return { text: fromCodes(codes), isValid };
}

function encodeBase64(bytes) {
  const bits = Array.from(bytes, (byte) => byte.toString(2).padStart(8, '0')).join('');
  const digits = (bits.match(/.{1,6}/g) ?? []).map((six) => ALPHABET[Number.parseInt(six.padEnd(6, '0'), 2)]);
  return digits.join('').padEnd(Math.ceil(bytes.length / 3) * 4, '=');
}

const DECODERS = {
  utf8: (bytes) => decodeUtf8(bytes).text,
  latin1: fromCodes,
  ascii: (bytes) => fromCodes(Array.from(bytes, (byte) => byte & 0x7f)),
  utf16le: (bytes) =>
    fromCodes(Array.from({ length: bytes.length >> 1 }, (_, i) => bytes[2 * i] | (bytes[2 * i + 1] << 8))),
  hex: (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(''),
  base64: encodeBase64,
  base64url: (bytes) => encodeBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
};
const ENCODERS = {
  utf8: encodeUtf8,
  latin1: (text) => codeUnits(text).map((unit) => unit & 0xff),
  utf16le: (text) => codeUnits(text).flatMap((unit) => [unit & 0xff, unit >> 8]),
};

const TEXTS = [...texts(1)];
const BYTES = [...byteStrings(2)];

function* pieces(bytes, random) {
  for (let at = 0; at < bytes.length; ) {
    const size = random(4) ? random(5) : random(200);
    yield bytes.subarray(at, at + size);
    at += size;
  }
}

for (const [encoding, decode] of Object.entries(DECODERS)) {
  test(`${encoding}: bytes give the model's text, whole or in any pieces`, () => {
    const random = seededRandom(3);
    for (const bytes of BYTES) {
      const expected = decode(bytes);
      assert.equal(bytes.toString(encoding), expected);
      const decoder = new StringDecoder(encoding);
      assert.equal(
        Array.from(pieces(bytes, random), (piece) => decoder.write(piece)).join('') + decoder.end(),
        expected,
      );
    }
  });
}

for (const [encoding, encode] of Object.entries(ENCODERS)) {
  test(`${encoding}: text gives the model's bytes, and their count`, () => {
    for (const text of TEXTS) {
      const expected = Buffer.from(encode(text));
      assert.deepEqual(Buffer.from(text, encoding), expected);
      assert.equal(Buffer.byteLength(text, encoding), expected.length);
    }
  });
}

test('UTF-8 that does not fit is cut between characters, and nothing past it is touched', () => {
  const random = seededRandom(4);
  for (const text of TEXTS) {
    const room = random(Buffer.byteLength(text) + 2);
    const fitting = [];
    let read = 0;
    for (const character of text) {
      const bytes = encodeUtf8(character);
      if (fitting.length + bytes.length > room) break;
      fitting.push(...bytes);
      read += character.length;
    }
    const expected = Buffer.from([0xaa, ...fitting, ...Array(room - fitting.length + 64).fill(0xaa)]);
    const [written, encoded] = [0, 1].map(() => Buffer.alloc(expected.length, 0xaa));
    assert.equal(written.write(text, 1, room), fitting.length);
    assert.deepEqual(new TextEncoder().encodeInto(text, encoded.subarray(1, 1 + room)), {
      read,
      written: fitting.length,
    });
    assert.deepEqual([written, encoded], [expected, expected]);
  }
});

test('isUtf8(), isAscii() and a fatal TextDecoder agree with the model about what is valid', () => {
  const fatal = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  const verdicts = new Set();
  for (const bytes of BYTES) {
    const { text, isValid } = decodeUtf8(bytes);
    verdicts.add(isValid);
    assert.deepEqual([isUtf8(bytes), isAscii(bytes)], [isValid, bytes.every((byte) => byte < 0x80)]);
    if (isValid) assert.equal(fatal.decode(bytes), text);
    else assert.throws(() => fatal.decode(bytes), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
  }
  assert.equal(verdicts.size, 2);
});

test('a TextDecoder that streams gives the same text in any pieces, malformed bytes included', () => {
  const random = seededRandom(5);
  const streamed = (label, bytes) => {
    const decoder = new TextDecoder(label, { ignoreBOM: true });
    return (
      Array.from(pieces(bytes, random), (piece) => decoder.decode(piece, { stream: true })).join('') + decoder.decode()
    );
  };
  for (const bytes of BYTES) assert.equal(streamed('utf-8', bytes), decodeUtf8(bytes).text);
  for (const text of TEXTS) {
    const bytes = Buffer.from(ENCODERS.utf16le(text));
    assert.equal(streamed('utf-16le', bytes), text.toWellFormed());
    assert.equal(streamed('utf-16be', bytes.swap16()), text.toWellFormed());
  }
});

test('base64 is read in either alphabet, with or without padding and line breaks', () => {
  const random = seededRandom(6);
  for (const bytes of BYTES) {
    const plain = encodeBase64(bytes);
    const wrapped = plain.replace(/[^=]/g, (digit) => digit + (random(20) ? '' : ['\r\n', ' ', '\t'][random(3)]));
    for (const text of [plain, wrapped, DECODERS.base64url(bytes)]) {
      for (const encoding of ['base64', 'base64url']) assert.deepEqual(Buffer.from(text, encoding), bytes);
    }
    assert.equal(Buffer.byteLength(plain, 'base64'), bytes.length);
    assert.equal(btoa(fromCodes(bytes)), plain);
    assert.equal(atob(wrapped), fromCodes(bytes));
  }
});

test('hex is read in either case, up to the first pair that is not hex', () => {
  const random = seededRandom(7);
  for (const bytes of BYTES) {
    const text = DECODERS.hex(bytes).replace(/[a-f]/g, (digit) => (random(2) ? digit : digit.toUpperCase()));
    assert.deepEqual(Buffer.from(text, 'hex'), bytes);
    const at = random(text.length + 1);
    const spoilt = text.slice(0, at) + 'gG/:@` '[random(7)] + text.slice(at);
    assert.deepEqual(Buffer.from(spoilt, 'hex'), bytes.subarray(0, at >> 1));
  }
});

test('transcode() agrees with decoding and encoding again', () => {
  for (const text of TEXTS.map((each) => each.toWellFormed())) {
    const [utf8, utf16] = [ENCODERS.utf8, ENCODERS.utf16le].map((encode) => Buffer.from(encode(text)));
    assert.deepEqual([transcode(utf8, 'utf8', 'utf16le'), transcode(utf16, 'utf16le', 'utf8')], [utf16, utf8]);
  }
});

test('a byte beyond ASCII is noticed at every place, in small Buffers and large', () => {
  for (let size = 1; size <= 200; size++) {
    const bytes = Buffer.alloc(size, 'a');
    assert.equal(isAscii(bytes), true);
    for (let at = 0; at < size; at++) {
      bytes[at] = 0x80;
      assert.equal(bytes.toString(), `${'a'.repeat(at)}\ufffd${'a'.repeat(size - at - 1)}`);
      bytes[at] = 0x61;
    }
  }
});

test('a small Buffer is read alike before and after it has an ArrayBuffer', () => {
  const bytes = Buffer.alloc(8);
  for (let round = 0; round < 2; round++) {
    bytes.set([1, 2, 3, 4, 5, 6, 7, 8]);
    assert.equal(bytes.toString('hex', 1, 3), '0203');
    assert.equal(bytes.compare(Buffer.of(1, 2, 4)), -1);
    assert.equal(bytes.copy(bytes, 2, 0, 5), 5);
    assert.equal(bytes.toString('hex'), '0102010203040508');
    assert.equal(bytes.buffer.byteLength, 8);
  }
});
