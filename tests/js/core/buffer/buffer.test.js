const assert = require('node:assert/strict');
const { isAscii, isUtf8, transcode } = require('node:buffer');
const { test } = require('node:test');
const { seededRandom } = require('../../support/random');

test('each encoding has its known bytes', () => {
  const bytes = Buffer.from('é€😀');
  assert.equal(bytes.toString('hex'), 'c3a9e282acf09f9880');
  assert.equal(bytes.toString('base64'), 'w6nigqzwn5iA');
  assert.equal(Buffer.of(0xfb, 0xff).toString('base64url'), '-_8');
  assert.equal(Buffer.of(0xe9).toString('latin1'), 'é');
  assert.equal(Buffer.of(0xe9).toString('ascii'), 'i');
  assert.equal(Buffer.from('a€', 'UCS-2').toString('hex'), '6100ac20');
  assert.throws(() => bytes.toString('utf9'), { code: 'ERR_UNKNOWN_ENCODING' });
});

test('malformed input is replaced, skipped or cut short', () => {
  assert.equal(Buffer.from('a\ud800').toString('hex'), '61efbfbd');
  assert.equal(Buffer.byteLength('a\ud800'), 4);
  assert.equal(Buffer.from('f0b841eda0', 'hex').toString(), '\ufffdA\ufffd\ufffd');
  assert.equal(Buffer.from('YW\r\n*Jj=YQ', 'base64').toString(), 'abc');
  assert.equal(Buffer.from('61zz62', 'hex').toString(), 'a');
});

test('bytes of any size survive a round trip', () => {
  const random = seededRandom(1);
  for (const size of [0, 1, 2, 15, 16, 17, 65, 5000, 300_001]) {
    const bytes = Buffer.from(Uint8Array.from({ length: size }, () => random(256)));
    assert.equal(bytes.toString('hex'), bytes.toHex());
    for (const encoding of ['hex', 'base64', 'base64url', 'latin1']) {
      assert.ok(Buffer.from(bytes.toString(encoding), encoding).equals(bytes), `${encoding}, ${size}`);
    }
  }
});

test('write() puts whole characters in its range and touches nothing else', () => {
  const random = seededRandom(2);
  for (let round = 0; round < 1000; round++) {
    const alphabet = round % 2 ? ['a', 'é'] : ['a', 'b', 'é', '€', '😀'];
    const chars = Array.from({ length: random(60) }, () => alphabet[random(alphabet.length)]);
    const room = random(80);
    const target = Buffer.alloc(100, '.');
    const written = target.write(chars.join(''), 0, room);
    while (Buffer.byteLength(chars.join('')) > room) chars.pop();
    assert.equal(target.toString(), chars.join('') + '.'.repeat(100 - written));
  }
});

test('searches agree with those of strings', () => {
  const random = seededRandom(3);
  const word = (length) => Array.from({ length }, () => 'aaab'[random(4)]).join('');
  for (let round = 0; round < 500; round++) {
    const text = word(random(300));
    const needle = round % 5 ? word(1 + random(9)) : text.slice(20, 60);
    const from = random(300);
    assert.equal(Buffer.from(text).indexOf(needle, from), text.indexOf(needle, from));
    assert.equal(Buffer.from(text).lastIndexOf(needle, from), text.lastIndexOf(needle, from));
  }
  assert.equal(Buffer.from('\u6100\0a', 'utf16le').indexOf('a', 0, 'utf16le'), 4);
});

test('numbers are stored as a DataView stores them', () => {
  const cases = {
    Int16: -2,
    UInt16: 0xfedc,
    Int32: -70000,
    UInt32: 0xfedcba98,
    Float: 1.5,
    Double: Math.PI,
    BigInt64: -(2n ** 62n),
    BigUInt64: 2n ** 64n - 3n,
  };
  for (const [type, value] of Object.entries(cases)) {
    const getter = `get${{ Float: 'Float32', Double: 'Float64' }[type] ?? type.replace('UI', 'Ui')}`;
    for (const order of ['LE', 'BE']) {
      const bytes = Buffer.alloc(9);
      bytes[`write${type}${order}`](value, 1);
      assert.equal(new DataView(bytes.buffer)[getter](1, order === 'LE'), value);
      assert.equal(bytes[`read${type}${order}`](1), value);
      assert.throws(() => bytes[`read${type}${order}`](8), { code: 'ERR_OUT_OF_RANGE' });
    }
  }
  assert.equal(Buffer.from('fffffffffe', 'hex').readIntBE(0, 5), -2);
  assert.throws(() => Buffer.alloc(1).writeUInt8(256), { code: 'ERR_OUT_OF_RANGE' });
});

test('copy, fill and concat', () => {
  const bytes = Buffer.from('abcdef');
  assert.equal(bytes.copy(bytes, 2), 4);
  assert.equal(bytes.toString(), 'ababcd');
  assert.equal(Buffer.alloc(7, 'xyz').toString(), 'xyzxyzx');
  assert.equal(Buffer.concat([bytes, bytes], 8).toString(), 'ababcdab');
  assert.equal(Buffer.concat([Buffer.from('a')], 3).toString(), 'a\0\0');
});

test('a false length cannot expose pooled memory', () => {
  const liar = Object.defineProperty(Uint8Array.of(1), 'length', { value: 50 });
  assert.deepEqual([...Buffer.from(liar)], [1]);
  assert.deepEqual([...Buffer.concat([liar])], [1]);
});

test('the pool cannot be transferred', () => {
  assert.throws(() => Buffer.from('pooled').buffer.transfer(), TypeError);
});

test('the helpers of node:buffer', () => {
  assert.deepEqual(
    [isUtf8(Buffer.from('é')), isUtf8(Buffer.of(0xe9)), isAscii(Buffer.from('é'))],
    [true, false, false],
  );
  assert.equal(transcode(Buffer.from('é😀'), 'utf8', 'latin1').toString('latin1'), 'é?');
  assert.equal(btoa('é'), '6Q==');
  assert.equal(atob(' 6Q '), 'é');
  assert.throws(() => atob('6Q='), { name: 'InvalidCharacterError' });
  assert.throws(() => btoa('€'), { name: 'InvalidCharacterError' });
});

test('copy() of a whole source stops at the end of the target, and may overlap it', () => {
  const bytes = Buffer.from('abcdef');
  assert.equal(bytes.subarray(0, 4).copy(bytes, 2), 4);
  assert.equal(`${bytes}`, 'ababcd');
  assert.equal(Buffer.from('xyz').copy(bytes, 4), 2);
  assert.equal(`${bytes}`, 'ababxy');
});

test('small buffers come from a small pool, which dies young', () => {
  const pools = Array.from({ length: 10_000 }, () => Buffer.allocUnsafe(16).buffer);
  assert.equal(pools.at(-1).byteLength, 4096);
  assert.equal(Buffer.allocUnsafe(30_000).buffer.byteLength, Buffer.poolSize);
});

test('searches for long, repeating needles find what a search at every position finds', () => {
  const random = seededRandom(5);
  const repeating = (length) => Buffer.from(Array.from({ length }, () => (random(60) === 0 ? 98 : 97)));
  for (let round = 0; round < 400; round++) {
    const haystack = repeating(2 * random(400));
    const needle = repeating(2 + 2 * random(50));
    const starts = [...haystack.keys()].filter((at) => needle.equals(haystack.subarray(at, at + needle.length)));
    for (const [encoding, found] of [
      ['latin1', starts],
      ['utf16le', starts.filter((at) => at % 2 === 0)],
    ]) {
      assert.equal(haystack.indexOf(needle, 0, encoding), found[0] ?? -1);
      assert.equal(haystack.lastIndexOf(needle, undefined, encoding), found.at(-1) ?? -1);
    }
  }
});

// In quadratic time, these would take hours.
test('no needle makes a search slow', () => {
  const run = 'a'.repeat(2 ** 21);
  const haystack = Buffer.alloc(2 ** 23, 'a');
  for (const needle of [`${run}b`, `b${run}`, `${run}b${run}`]) {
    assert.deepEqual([haystack.indexOf(needle), haystack.lastIndexOf(needle)], [-1, -1]);
  }
  const [pairs, offByOne] = [Buffer.alloc(2 ** 23, 'ab'), Buffer.alloc(2 ** 22, 'ba')];
  assert.deepEqual(
    [pairs.indexOf(offByOne, 0, 'utf16le'), pairs.lastIndexOf(offByOne, undefined, 'utf16le')],
    [-1, -1],
  );
});
