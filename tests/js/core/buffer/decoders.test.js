const assert = require('node:assert/strict');
const { StringDecoder } = require('node:string_decoder');
const { test } = require('node:test');

const SAMPLE = 'aé€😀z';

test('StringDecoder gives the same text wherever the input is cut', () => {
  for (const encoding of ['utf8', 'utf16le', 'base64', 'hex']) {
    const bytes = Buffer.from(SAMPLE, encoding === 'utf16le' ? encoding : 'utf8');
    for (let cut = 0; cut <= bytes.length; cut++) {
      const decoder = new StringDecoder(encoding);
      assert.equal(decoder.write(bytes.subarray(0, cut)) + decoder.end(bytes.subarray(cut)), bytes.toString(encoding));
    }
  }
});

test('TextDecoder streams, and drops only a leading byte order mark', () => {
  for (const encoding of ['utf-8', 'utf-16le']) {
    const decoder = new TextDecoder(encoding, { fatal: true });
    const bytes = Buffer.from(`\ufeff${SAMPLE}\ufeff`, encoding);
    const pieces = Array.from(bytes, (byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
    assert.equal(pieces.join('') + decoder.decode(), `${SAMPLE}\ufeff`);
    assert.throws(() => decoder.decode(bytes.subarray(0, -1)), { code: 'ERR_ENCODING_INVALID_ENCODED_DATA' });
  }
});

test('TextDecoder follows the Encoding standard for legacy encodings', () => {
  const cases = [
    [' Latin1 ', '80e9', '€é'],
    ['sjis', '82a0', 'あ'],
    ['gbk', 'd6d0', '中'],
    ['koi8-u', 'aec1', 'ўа'],
    ['iso-8859-16', 'aaff', 'Șÿ'],
    ['x-user-defined', '4180', 'A\uf780'],
  ];
  for (const [label, hex, text] of cases) assert.equal(new TextDecoder(label).decode(Buffer.from(hex, 'hex')), text);
  assert.throws(() => new TextDecoder('utf-7'), { code: 'ERR_ENCODING_NOT_SUPPORTED' });
});

test('TextEncoder', () => {
  const encoder = new TextEncoder();
  assert.deepEqual(encoder.encode('é'), Uint8Array.of(0xc3, 0xa9));
  assert.deepEqual(encoder.encodeInto('😀ab', new Uint8Array(4)), { read: 2, written: 4 });
  assert.deepEqual(encoder.encodeInto('a😀', new Uint8Array(4)), { read: 1, written: 1 });
});
