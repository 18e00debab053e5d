const assert = require('node:assert/strict');
const { compose, duplexPair, PassThrough, Readable, Writable } = require('node:stream');
const { json, text } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');

async function* shout(source) {
  for await (const chunk of source) yield String(chunk).toUpperCase();
}

test('pipeline() joins iterables, streams and functions', async () => {
  assert.equal(await pipeline(['a', 'b'], new PassThrough(), shout, text), 'AB');
});

test('pipeline() reports the first cause and destroys every stream', async () => {
  const streams = [
    new Readable({ read: () => streams[0].push('a') }),
    new PassThrough(),
    new Writable({ write: (_chunk, _encoding, callback) => callback(new Error('full')) }),
  ];
  await assert.rejects(pipeline(streams), { message: 'full' });
  assert.ok(streams.every((stream) => stream.destroyed));
});

test('pipeline() obeys a signal', async () => {
  const piping = pipeline(new PassThrough(), new PassThrough(), { signal: AbortSignal.abort('why') });
  await assert.rejects(piping, { name: 'AbortError', cause: 'why' });
});

test('finished() tells a premature close from an end', async () => {
  await assert.rejects(finished(new PassThrough().destroy()), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  const complete = Readable.from('a').resume();
  await finished(complete);
  assert.equal(complete.closed, true);
});

test('leaving a loop early destroys the stream', async () => {
  const stream = Readable.from([1, 2, 3]);
  for await (const _ of stream) break;
  assert.equal(stream.destroyed, true);
});

test('map() keeps the order and the bound on concurrency', async () => {
  let running = 0;
  let most = 0;
  const double = async (value) => {
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 5 - value));
    running--;
    return value * 2;
  };
  const stream = Readable.from([1, 2, 3, 4, 5]).map(double, { concurrency: 2 });
  assert.deepEqual(await stream.drop(1).take(3).toArray(), [4, 6, 8]);
  assert.equal(most, 2);
});

test('compose() makes one duplex of several stages', async () => {
  assert.equal(await text(compose(shout, new PassThrough()).end('ab')), 'AB');
});

test('what is written to one of a pair is read from the other', async () => {
  const [near, far] = duplexPair();
  near.end('{"a":1}');
  assert.deepEqual(await json(far), { a: 1 });
});

test('an endless source stops when someone else ends the destination', async () => {
  const sink = new Writable({ write: (_chunk, _encoding, callback) => callback() });
  async function* endless() {
    await finished(sink.end());
    for (;;) yield 'a';
  }
  await assert.rejects(pipeline(endless, sink), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
});
