const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Readable } = require('node:stream');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');
const { seededRandom } = require('../../support/random');

const random = seededRandom(4);
const SAMPLE = Buffer.from(Uint8Array.from({ length: 400_000 }, () => 97 + random(6)));
const FAST_BROTLI = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } };
const PAIRS = [
  ['gzip', 'gunzip'],
  ['deflate', 'unzip'],
  ['deflateRaw', 'inflateRaw'],
  ['brotliCompress', 'brotliDecompress', FAST_BROTLI],
  ['zstdCompress', 'zstdDecompress'],
];

const createStream = (verb, options) => zlib[`create${verb[0].toUpperCase()}${verb.slice(1)}`](options);

async function throughStream(stream, bytes, longestPiece) {
  const pieces = [];
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length)
    pieces.push(bytes.subarray(at, at + 1 + random(longestPiece)));
  return Buffer.concat(await Readable.from(pieces).pipe(stream).toArray());
}

for (const [pack, unpack, options] of PAIRS) {
  test(`${pack} and ${unpack} agree in every form`, async () => {
    for (const size of [0, 50, SAMPLE.length]) {
      const plain = SAMPLE.subarray(0, size);
      const piece = Math.ceil(size / 30) || 1;
      assert.ok(plain.equals(await promisify(zlib[unpack])(zlib[`${pack}Sync`](plain, options))));
      assert.ok(plain.equals(zlib[`${unpack}Sync`](await throughStream(createStream(pack, options), plain, piece))));
      assert.ok(
        plain.equals(await throughStream(createStream(unpack), await promisify(zlib[pack])(plain, options), piece)),
      );
    }
  });

  test(`${unpack} refuses input that is cut short or too large`, async () => {
    const packed = zlib[`${pack}Sync`](SAMPLE.subarray(0, 1000), options);
    assert.throws(() => zlib[`${unpack}Sync`](packed.subarray(0, -1)), { code: 'Z_BUF_ERROR' });
    await assert.rejects(throughStream(createStream(unpack), packed.subarray(0, -1), 100), { code: 'Z_BUF_ERROR' });
    assert.throws(() => zlib[`${unpack}Sync`](packed, { maxOutputLength: 999 }), { code: 'ERR_BUFFER_TOO_LARGE' });
    assert.equal(zlib[`${unpack}Sync`](packed, { maxOutputLength: 1000 }).length, 1000);
  });
}

test('known bytes', () => {
  assert.equal(zlib.inflateSync(Buffer.from('789c4b040000620062', 'hex')).toString(), 'a');
  assert.equal(zlib.crc32('lo', zlib.crc32('hel')), 0x3610a686);
  assert.throws(() => zlib.gunzipSync('not gzip'), {
    code: 'Z_DATA_ERROR',
    errno: -3,
    message: 'incorrect header check',
  });
});

test('gzip members and Zstandard frames may follow one another', async () => {
  const members = Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b'), Buffer.alloc(3)]);
  assert.equal(`${await throughStream(zlib.createUnzip(), members, 1)}`, 'ab');
  assert.throws(() => zlib.gunzipSync(members, { rejectGarbageAfterEnd: true }), {
    code: 'ERR_TRAILING_JUNK_AFTER_STREAM_END',
  });
  assert.equal(
    `${zlib.zstdDecompressSync(Buffer.concat([zlib.zstdCompressSync('a'), zlib.zstdCompressSync('b')]))}`,
    'ab',
  );
});

test('a dictionary is needed again to decode', () => {
  const dictionary = SAMPLE.subarray(0, 500);
  for (const [pack, unpack] of [
    ['deflateSync', 'inflateSync'],
    ['brotliCompressSync', 'brotliDecompressSync'],
    ['zstdCompressSync', 'zstdDecompressSync'],
  ]) {
    const packed = zlib[pack](dictionary, { dictionary });
    assert.ok(dictionary.equals(zlib[unpack](packed, { dictionary })));
    assert.throws(() => zlib[unpack](packed));
  }
});

test('flush() and params() make all that was written readable', async () => {
  const deflate = zlib.createDeflateRaw();
  const soFar = (bytes) => `${zlib.inflateRawSync(bytes, { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`;
  deflate.write('first');
  await new Promise((resolve) => deflate.params(0, zlib.constants.Z_DEFAULT_STRATEGY, resolve));
  const first = deflate.read();
  assert.equal(soFar(first), 'first');
  deflate.write(' stored as it is');
  await new Promise((resolve) => deflate.flush(resolve));
  const second = deflate.read();
  assert.ok(second.includes(' stored as it is'));
  assert.equal(soFar(Buffer.concat([first, second])), 'first stored as it is');
});

test('a slow reader holds back decompression', async () => {
  const gunzip = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(8 << 20)));
  await once(gunzip, 'readable');
  await sleep(20);
  assert.ok(gunzip.readableLength <= gunzip.readableHighWaterMark);
  assert.equal(Buffer.concat(await gunzip.toArray()).length, 8 << 20);
});

test('a stream can be destroyed while the thread pool has it', async () => {
  const gzip = zlib.createGzip();
  const written = new Promise((resolve) => gzip.write(SAMPLE, resolve));
  assert.throws(() => gzip.reset(), { code: 'ERR_INVALID_STATE' });
  gzip.destroy();
  await written;
  assert.equal(gzip.readableLength, 0);
});

test('corrupt input is reported once, and a flush behind it is not called back', async () => {
  const inflate = zlib.createInflateRaw();
  const heard = [];
  inflate.on('error', (error) => heard.push(error.code));
  inflate.write(Buffer.from([0xff, 0xff, 0xff]));
  inflate.flush(() => heard.push('flushed'));
  await new Promise((resolve) => inflate.on('close', resolve));
  assert.deepEqual(heard, ['Z_DATA_ERROR']);
});

test('a closed stream no longer counts as memory for the collector to win back', () => {
  const streams = Array.from({ length: 40 }, () => zlib.createGzip());
  const whileOpen = process.memoryUsage().external;
  for (const stream of streams) stream.close();
  assert.ok(whileOpen - process.memoryUsage().external > streams.length * 200_000);
});

test('the fastest level codes frequent bytes briefly, and stores what it cannot compress', async () => {
  const noise = Buffer.from(Uint8Array.from({ length: 100_000 }, () => random(256)));
  assert.ok(zlib.deflateSync(noise, { level: 1 }).length < noise.length * 1.001);
  // Six bits of each byte carry information.
  const text = noise.toString('base64');
  const tuned = zlib.createDeflate({ level: 0 });
  await promisify(tuned.params).call(tuned, 1, zlib.constants.Z_DEFAULT_STRATEGY);
  for (const packed of [zlib.deflateSync(text, { level: 1 }), Buffer.concat(await tuned.end(text).toArray())]) {
    assert.equal(`${zlib.inflateSync(packed)}`, text);
    assert.ok(packed.length < text.length * 0.8, `${packed.length} bytes`);
  }
});
