const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { addAbortSignal, isDisturbed, isErrored, isReadable, PassThrough, Readable, Writable } = require('node:stream');
const { bytes, text } = require('node:stream/consumers');
const { finished } = require('node:stream/promises');
const { test } = require('node:test');
const { inspect } = require('node:util');
const zlib = require('node:zlib');

test("Node's stream functions see a web stream's state without locking it", async () => {
  const stream = ReadableStream.from(['a']);
  const done = finished(stream);
  assert.deepEqual([stream.locked, isDisturbed(stream), isReadable(stream)], [false, false, true]);
  assert.equal(await text(stream), 'a');
  await done;
  assert.equal(inspect(stream), "ReadableStream { locked: false, state: 'closed', supportsBYOB: false }");

  const aborted = addAbortSignal(AbortSignal.abort(), new WritableStream());
  await assert.rejects(finished(aborted), { name: 'AbortError' });
  assert.equal(isErrored(aborted), true);
});

test('data and errors cross the adapters', async () => {
  const middle = new PassThrough();
  const piped = Readable.toWeb(Readable.from(['a', 'b'])).pipeTo(Writable.toWeb(middle));
  assert.equal(await text(Readable.fromWeb(Readable.toWeb(middle))), 'ab');
  await piped;

  const failing = Writable.fromWeb(new WritableStream({ write: () => Promise.reject(new RangeError('full')) }));
  await assert.rejects(finished(failing.end('x')), RangeError);
});

test('a failure with no reason is still a failure across the adapters', async () => {
  const start = (controller) => controller.error();
  const makers = [
    () => Readable.fromWeb(new ReadableStream({ start })),
    () => Writable.fromWeb(new WritableStream({ start })),
    () => Writable.fromWeb(new WritableStream({ write: () => Promise.reject() })).end('x'),
    () => Writable.fromWeb(new WritableStream({ close: () => Promise.reject() })).end('x'),
  ];
  for (const make of makers) await assert.rejects(finished(make()), { name: 'AbortError' });
});

test('text survives being split inside a character', async () => {
  const encoded = await bytes(ReadableStream.from('a😀'.split('')).pipeThrough(new TextEncoderStream()));
  assert.deepEqual([...encoded], [...Buffer.from('a😀')]);
  const single = ReadableStream.from([...encoded].map((byte) => Uint8Array.of(byte)));
  assert.equal(await text(single.pipeThrough(new TextDecoderStream())), 'a😀');
});

test('compression streams agree with zlib, and refuse bad data', async () => {
  const original = 'line\n'.repeat(100_000);
  const packed = await bytes(new Blob([original]).stream().pipeThrough(new CompressionStream('gzip')));
  assert.equal(`${zlib.gunzipSync(packed)}`, original);
  const unpack = (data) => text(new Blob(data).stream().pipeThrough(new DecompressionStream('gzip')));
  assert.equal(await unpack([packed]), original);
  await assert.rejects(unpack([packed.subarray(0, 30)]), TypeError);
  await assert.rejects(unpack([packed, 'more']), TypeError);
});

test('a Blob copies its sources, and slices across them', async () => {
  const source = Buffer.from('abc');
  const blob = new Blob([source, new Blob(['dé']), 'f'], { type: 'Text/Plain' });
  source.fill(0);
  assert.deepEqual([blob.size, blob.type, await blob.slice(2, -1).text()], [7, 'text/plain', 'cdé']);
});

test("a file's Blob refuses to be read once the file has changed", async () => {
  using folder = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-'));
  const file = path.join(folder.path, 'file');
  fs.writeFileSync(file, 'contents');
  const blob = await fs.openAsBlob(file);
  assert.equal(await blob.slice(3).text(), 'tents');
  fs.appendFileSync(file, '!');
  await assert.rejects(blob.text(), { name: 'NotReadableError' });
});

test('a locked or closed stream says so by its code', () => {
  const stream = new ReadableStream({
    start(controller) {
      controller.close();
      assert.throws(() => controller.enqueue(1), { name: 'TypeError', code: 'ERR_INVALID_STATE' });
    },
  });
  stream.getReader();
  assert.throws(() => stream.getReader(), { name: 'TypeError', code: 'ERR_INVALID_STATE' });
});

test('closing a decompression stream fails if its input was cut short', async () => {
  const { readable, writable } = new DecompressionStream('gzip');
  const reading = assert.rejects(text(readable), TypeError);
  await assert.rejects(ReadableStream.from([zlib.gzipSync('abc').subarray(0, 12)]).pipeTo(writable), TypeError);
  await reading;
});

test('streams and what locks them have no state to show in JSON', () => {
  const transform = new TransformStream();
  const { readable, writable } = transform;
  const all = [transform, readable, writable, readable.getReader(), writable.getWriter()];
  assert.equal(JSON.stringify(all), '[{},{},{},{},{}]');
});
