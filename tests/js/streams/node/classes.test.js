const assert = require('node:assert/strict');
const { once } = require('node:events');
const { Duplex, PassThrough, Readable, Transform, Writable } = require('node:stream');
const { test } = require('node:test');

function record(stream, names) {
  const log = [];
  for (const name of names) stream.on(name, () => log.push(name));
  return log;
}

test('read() joins and splits chunks for a size, and gives one chunk without', () => {
  const stream = new Readable({ read() {} });
  for (const chunk of ['ab', 'cd', 'ef']) stream.push(chunk);
  assert.deepEqual([stream.read(3), stream.read(), stream.read(3)].map(String), ['abc', 'd', 'null']);
  stream.unshift('x');
  assert.equal(String(stream.read(3)), 'xef');
});

test('setEncoding() keeps a character whole across chunks', async () => {
  const stream = new PassThrough();
  stream.write(Buffer.from([0xe2, 0x82]));
  stream.setEncoding('utf8').end(Buffer.from([0xac]));
  assert.deepEqual(await stream.toArray(), ['€']);
});

test('corked writes reach _writev() together, and the events come in order', async () => {
  const batches = [];
  const stream = new Writable({
    writev(writes, callback) {
      batches.push(writes.map(({ chunk }) => String(chunk)));
      callback();
    },
  });
  const log = record(stream, ['prefinish', 'finish', 'close']);
  stream.cork();
  stream.write('a', () => log.push('written'));
  await once(stream.end('b'), 'close');
  assert.deepEqual(batches, [['a', 'b']]);
  assert.deepEqual(log, ['prefinish', 'written', 'finish', 'close']);
});

test('a failed write fails those behind it, and destroys the stream', async () => {
  const stream = new Writable({ write: (_chunk, _encoding, callback) => setImmediate(callback, new Error('full')) });
  const log = record(stream, ['finish', 'error']);
  for (const chunk of 'ab') stream.write(chunk, (error) => log.push(error.message));
  await new Promise((resolve) => stream.end().on('close', resolve));
  assert.deepEqual(log, ['full', 'full', 'error']);
});

test('pipe() reads no further ahead than the high-water marks allow', async () => {
  let produced = 0;
  let consumed = 0;
  let lead = 0;
  const options = { objectMode: true, highWaterMark: 2 };
  const source = new Readable({ ...options, read: () => source.push(produced < 100 ? produced++ : null) });
  const sink = new Writable({
    ...options,
    write(_chunk, _encoding, callback) {
      lead = Math.max(lead, produced - consumed++);
      setImmediate(callback);
    },
  });
  await once(source.pipe(sink), 'finish');
  assert.equal(consumed, 100);
  assert.ok(lead <= 5, `read ${lead} ahead`);
});

test('a Transform can be made without new, and flushes at the end', async () => {
  const stream = Transform({
    transform: (chunk, _encoding, callback) => callback(null, String(chunk).toUpperCase()),
    flush: (callback) => callback(null, '!'),
  });
  assert.ok(stream instanceof Writable);
  assert.equal((await stream.end('a').toArray()).join(''), 'A!');
});

test('both states of a Duplex show its destruction', async () => {
  const stream = new Duplex();
  await once(stream.destroy(new Error('gone')), 'error');
  for (const state of [stream._readableState, stream._writableState])
    assert.deepEqual([state.destroyed, state.errorEmitted, state.errored.message], [true, true, 'gone']);
});

test('listening for other events than data and readable does not touch the state', () => {
  const message = Object.create(Readable.prototype, { _readableState: { get: () => assert.fail('touched') } });
  const listener = () => {};
  assert.equal(message.on('end', listener).removeListener('end', listener).listenerCount('end'), 0);
});
