// Where a function stage ends early, and Node would hang or fail.

const assert = require('node:assert/strict');
const { Duplex, Readable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');

test('a generator that returns at the last chunk, without waiting for the end, succeeds', async () => {
  async function* takeTwo(chunks) {
    let count = 0;
    for await (const chunk of chunks) {
      yield chunk;
      if (++count === 2) return;
    }
  }
  assert.deepEqual(await Readable.from(['a', 'b']).compose(takeTwo).toArray(), ['a', 'b']);
});

test('a function may return while its reading goes on', async () => {
  let reading;
  const sink = Duplex.from(async (chunks) => {
    reading = Array.fromAsync(chunks);
  });
  await pipeline(Readable.from(['a', 'b', 'c']), sink);
  assert.deepEqual(await reading, ['a', 'b', 'c']);
});
