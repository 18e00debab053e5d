// Seeded properties of node:stream. Each seed makes other sizes, timings and operations, and a failure names it.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { compose, Duplex, PassThrough, Readable, Transform, Writable } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { seededRandom } = require('../../support/random.js');

const SEEDS = 150;

function property(name, check) {
  test(name, async () => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      try {
        await check(chance(seed));
      } catch (cause) {
        throw new Error(`With seed ${seed}`, { cause });
      }
    }
  });
}

function chance(seed) {
  const random = seededRandom(seed * 7919);
  const pick = (choices) => choices[random(choices.length)];
  return {
    random,
    pick,
    /** Calls at once, or in a tick, a microtask or an immediate. */
    sometime: (task) => pick([(now) => now(), process.nextTick, queueMicrotask, setImmediate])(() => task()),
    highWaterMark: () => pick([1, 2, 7, 64, 1000]),
    chunks: (least = 0) =>
      Array.from({ length: least + random(25) }, () =>
        Buffer.from(Array.from({ length: 1 + random(40) }, () => random(256))),
      ),
  };
}

function sourceOf(chunks, { sometime, highWaterMark }, options) {
  const left = [...chunks];
  let isReading = false;
  return new Readable({
    highWaterMark: highWaterMark(),
    read() {
      assert.equal(isReading, false, '_read() was called again before push()');
      isReading = true;
      sometime(() => {
        isReading = false;
        const next = left.shift() ?? null;
        if (next instanceof Error) this.destroy(next);
        else this.push(next);
      });
    },
    ...options,
  });
}

/** Keeps what it is given in `received`. It may have writev(), construct() and final(). */
function sinkOf({ random, sometime, highWaterMark }, options) {
  const received = [];
  let isBusy = false;
  const take = (chunks, callback) => {
    assert.equal(isBusy, false, 'one operation began before another had ended');
    isBusy = true;
    received.push(...chunks);
    sometime(() => {
      isBusy = false;
      callback();
    });
  };
  const sink = new Writable({
    highWaterMark: highWaterMark(),
    write: (chunk, _encoding, callback) => take([chunk], callback),
    writev: random(2)
      ? (writes, callback) =>
          take(
            writes.map(({ chunk }) => chunk),
            callback,
          )
      : undefined,
    construct: random(2) ? (callback) => take([], callback) : undefined,
    final: random(2) ? (callback) => take([], callback) : undefined,
    ...options,
  });
  return Object.assign(sink, { received });
}

function relayOf({ sometime, highWaterMark }) {
  return new Transform({
    highWaterMark: highWaterMark(),
    transform: (chunk, _encoding, callback) => sometime(() => callback(null, chunk)),
  });
}

async function* relay(source) {
  yield* source;
}

function record(stream, names) {
  const log = [];
  for (const name of names) stream.on(name, () => log.push(name));
  return log;
}

const closed = (stream) => stream.closed || new Promise((resolve) => stream.once('close', resolve));

const READERS = {
  "'data', with pauses": (stream, got, { random, sometime }) =>
    stream.on('data', (chunk) => {
      got.push(chunk);
      if (random(3) === 0) sometime(stream.pause().resume.bind(stream));
    }),
  'read() of any size': (stream, got, { random }) =>
    stream.on('readable', () => {
      for (let chunk = stream.read(1 + random(90)); chunk !== null; chunk = stream.read(1 + random(90)))
        got.push(chunk);
    }),
  'read() and unshift()': (stream, got, { random }) =>
    stream.on('readable', () => {
      for (let chunk = stream.read(); chunk !== null; chunk = stream.read()) {
        const kept = 1 + random(chunk.length);
        got.push(chunk.subarray(0, kept));
        if (kept < chunk.length) stream.unshift(chunk.subarray(kept));
      }
    }),
  'for await': async (stream, got, { random }) => {
    for await (const chunk of stream) {
      got.push(chunk);
      if (random(3) === 0) await nextTurn();
    }
  },
};

for (const [way, read] of Object.entries(READERS)) {
  property(`a Readable gives every byte once and in order to ${way}, then ends, then closes`, async (given) => {
    const chunks = given.chunks();
    const stream = sourceOf(chunks, given);
    const log = record(stream, ['end', 'error', 'close']);
    const got = [];
    await Promise.all([read(stream, got, given), closed(stream)]);
    assert.deepEqual(Buffer.concat(got), Buffer.concat(chunks));
    assert.deepEqual([log, stream.readableLength, stream.readableEnded], [['end', 'close'], 0, true]);
  });
}

property(
  'read(size) gives exactly that much or nothing, and push() says when the buffer is full',
  ({ random, ...given }) => {
    const stream = new Readable({ highWaterMark: given.highWaterMark(), read() {} });
    let model = Buffer.alloc(0);
    for (const chunk of given.chunks(10)) {
      model = Buffer.concat([model, chunk]);
      assert.equal(stream.push(chunk), model.length < stream.readableHighWaterMark);
      const size = 1 + random(60);
      const expected = size <= model.length ? model.subarray(0, size) : null;
      assert.deepEqual(stream.read(size), expected);
      model = model.subarray(expected?.length ?? 0);
      assert.equal(stream.readableLength, model.length);
    }
  },
);

property('setEncoding() gives the text of the whole, wherever the chunks are cut', async (given) => {
  const encoding = given.pick(['utf8', 'utf16le', 'base64', 'hex', 'latin1']);
  const chunks = given.chunks();
  const pieces = await sourceOf(chunks, given).setEncoding(encoding).toArray();
  assert.equal(pieces.join(''), Buffer.concat(chunks).toString(encoding));
});

property(
  'a Writable takes writes in order however it is corked, answers each once, and then finishes',
  async (given) => {
    const chunks = given.chunks();
    const sink = sinkOf(given);
    const log = record(sink, ['finish', 'error', 'close']);
    for (const [index, chunk] of chunks.entries()) {
      if (given.random(4) === 0) sink.cork();
      sink.write(chunk, (error) => log.push(error ?? index));
      if (given.random(3) === 0) sink.uncork();
      if (given.random(4) === 0) await nextTurn();
    }
    await closed(sink.end(() => log.push('ended')));
    assert.deepEqual(sink.received, chunks);
    // The answer to a write that completed at once waits for a tick, so a later write's may overtake it.
    assert.deepEqual(log.splice(-3), ['ended', 'finish', 'close']);
    assert.deepEqual(
      log.sort((a, b) => a - b),
      [...chunks.keys()],
    );
    assert.deepEqual([sink.writableLength, sink.writableCorked, sink.writableFinished], [0, 0, true]);
  },
);

property("write() returns false at the high-water mark, and 'drain' comes when nothing is left", async (given) => {
  let unwritten = 0;
  const write = (chunk, _encoding, callback) =>
    setImmediate(() => {
      unwritten -= chunk.length;
      callback();
    });
  const sink = new Writable({ highWaterMark: given.highWaterMark(), write });
  for (const chunk of given.chunks()) {
    unwritten += chunk.length;
    const hasRoom = sink.write(chunk);
    assert.deepEqual([hasRoom, sink.writableLength], [unwritten < sink.writableHighWaterMark, unwritten]);
    if (hasRoom || given.random(3) === 0) continue;
    assert.equal(sink.writableNeedDrain, true);
    await once(sink, 'drain');
    assert.deepEqual([unwritten, sink.writableNeedDrain], [0, false]);
  }
});

property('destroy() at any moment answers every write once, and there is one error and no finish', async (given) => {
  const chunks = given.chunks(1);
  const sink = sinkOf(given);
  const log = record(sink, ['finish', 'error', 'close']);
  const answers = [];
  const moment = given.random(chunks.length);
  for (const [index, chunk] of chunks.entries()) {
    if (index === moment) sink.destroy(new Error('stop'));
    sink.write(chunk, (error) => answers.push({ index, error }));
    if (given.random(3) === 0) await nextTurn();
  }
  await closed(sink.end());
  while (answers.length < chunks.length) await nextTurn();
  assert.deepEqual(
    answers.map(({ index }) => index).sort((a, b) => a - b),
    [...chunks.keys()],
  );
  // A write succeeds only if it reached _write(), and nothing does after destroy().
  for (const { index, error } of answers) assert(error || index < sink.received.length);
  assert(sink.received.length <= moment);
  assert.deepEqual(sink.received, chunks.slice(0, sink.received.length));
  assert.deepEqual([log, sink.errored.message], [['error', 'close'], 'stop']);
});

property('pipe() gives each of several sinks everything, and never writes to one that is full', async (given) => {
  const chunks = given.chunks();
  const source = sourceOf(chunks, given);
  const sinks = Array.from({ length: 1 + given.random(3) }, () => sinkOf(given));
  for (const sink of sinks) {
    const write = sink.write.bind(sink);
    sink.write = (chunk) => {
      assert.equal(sink.writableNeedDrain, false);
      return write(chunk);
    };
    source.pipe(sink);
  }
  await Promise.all(sinks.map((sink) => finished(sink)));
  for (const sink of sinks) assert.deepEqual(Buffer.concat(sink.received), Buffer.concat(chunks));
});

property('unpipe() at any moment loses nothing: the rest can be read', async (given) => {
  const chunks = given.chunks(12);
  const source = sourceOf(chunks, given, { objectMode: true });
  const sink = sinkOf(given, { objectMode: true });
  let left = 1 + given.random(10);
  source.pipe(sink);
  await new Promise((resolve) => {
    // It removes itself, or the stream would flow on for its sake.
    source.on('data', function count() {
      if (--left === 0) resolve(source.off('data', count).unpipe(sink));
    });
  });
  const rest = await source.toArray();
  assert.equal(sink.writableEnded, false);
  await finished(sink.end());
  assert.deepEqual([...sink.received, ...rest], chunks);
});

const STAGES = [
  relayOf,
  () => relay,
  ({ highWaterMark }) => new PassThrough({ highWaterMark: highWaterMark() }),
  () => Duplex.from(relay),
  (given) => compose(relayOf(given), relayOf(given)),
];
const stagesOf = (given) => Array.from({ length: given.random(4) }, () => given.pick(STAGES)(given));

property('pipeline() carries every byte through any mixture of stages', async (given) => {
  const chunks = given.chunks();
  const sink = sinkOf(given);
  await pipeline(given.random(2) ? sourceOf(chunks, given) : chunks, ...stagesOf(given), sink);
  assert.deepEqual([Buffer.concat(sink.received), sink.writableFinished], [Buffer.concat(chunks), true]);
});

property(
  'a failure anywhere in a pipeline is what it reports, and a start of the data is all that arrives',
  async (given) => {
    const chunks = given.chunks(3);
    const error = new Error('broken');
    const place = given.random(3);
    const good = given.random(chunks.length);
    let seen = 0;
    const failing = (chunk, _encoding, callback) =>
      given.sometime(() => (seen++ === good ? callback(error) : callback(null, chunk)));
    const objectMode = true;
    const streams = [
      sourceOf(place === 0 ? chunks.toSpliced(good, 0, error) : chunks, given, { objectMode }),
      place === 1 ? new Transform({ objectMode, transform: failing }) : new PassThrough({ objectMode }),
      sinkOf(given, place === 2 ? { objectMode, write: failing, writev: undefined } : { objectMode }),
    ];
    await assert.rejects(pipeline(streams), (reported) => reported === error);
    await Promise.all(streams.map(closed));
    const { received, writableFinished } = streams[2];
    assert(received.length <= good);
    assert.deepEqual([received, writableFinished], [chunks.slice(0, received.length), false]);
  },
);

property(
  'a sink that stalls stops the source within the high-water marks, and all goes on afterwards',
  async (given) => {
    const marks = Array.from({ length: 3 }, () => 1 + given.random(8));
    const options = (stage) => ({ objectMode: true, highWaterMark: marks[stage] });
    let produced = 0;
    let goOn;
    const source = new Readable({ ...options(0), read: () => source.push(produced < 100 ? produced++ : null) });
    const received = [];
    const write = (value, _encoding, callback) => {
      if (received.push(value) === 1) goOn = callback;
      else callback();
    };
    const done = pipeline(source, new PassThrough(options(1)), new Writable({ ...options(2), write }));
    for (let turn = 0; turn < 3; turn++) await nextTurn();
    assert(produced <= marks[0] + 2 * marks[1] + marks[2] + 1, `${produced} were read, with marks of ${marks}`);
    goOn();
    await done;
    assert.deepEqual(received, [...Array(100).keys()]);
  },
);

property('the sides of a Duplex end apart, and it closes after both', async (given) => {
  const [incoming, outgoing] = [given.chunks(), given.chunks()];
  const sink = sinkOf(given);
  const duplex = Duplex.from({ readable: sourceOf(incoming, given), writable: sink });
  const log = record(duplex, ['end', 'finish', 'error', 'close']);
  const got = [];
  given.sometime(() => duplex.on('data', (chunk) => got.push(chunk)));
  sourceOf(outgoing, given).pipe(duplex);
  await closed(duplex);
  assert.deepEqual(
    [got, sink.received].map((each) => Buffer.concat(each)),
    [incoming, outgoing].map((each) => Buffer.concat(each)),
  );
  assert.deepEqual([log.slice(0, 2).sort(), log.slice(2)], [['end', 'finish'], ['close']]);
});

property('a chain of operators gives what the same chain gives on an array', async ({ random, pick, sometime }) => {
  let values = Array.from({ length: random(30) }, () => random(100));
  let stream = Readable.from(values);
  const late = (compute) => (value) => new Promise((resolve) => sometime(() => resolve(compute(value))));
  for (let steps = 1 + random(4); steps > 0; steps--) {
    const n = 1 + random(12);
    const [name, argument] = pick([
      ['map', (value) => value * n],
      ['filter', (value) => value % n !== 0],
      ['flatMap', (value) => Array(value % 3).fill(value)],
      ['drop', n],
      ['take', n],
    ]);
    values = [...values.values()[name](argument)];
    stream =
      typeof argument === 'number'
        ? stream[name](argument)
        : stream[name](late(argument), { concurrency: 1 + random(4) });
  }
  const isEven = (value) => value % 2 === 0;
  const [name, ...args] = pick([
    ['toArray'],
    ['some', isEven],
    ['every', isEven],
    ['find', isEven],
    ['reduce', (a, b) => a * 3 + b, 1],
  ]);
  assert.deepEqual(await stream[name](...args), values.values()[name](...args));
});

property('bytes survive a trip through web streams and back', async (given) => {
  const chunks = given.chunks();
  const there = Readable.toWeb(sourceOf(chunks, given)).pipeThrough(Duplex.toWeb(relayOf(given)));
  assert.deepEqual(await buffer(Readable.fromWeb(there)), Buffer.concat(chunks));
});
