// What a stream makes only when a script asks must look as if it had always been there.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { Readable, Writable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { seededRandom } = require('../../support/random.js');

const outcomeOf = (promise) => Promise.race([promise.then(() => 'fulfilled', String), turn('pending')]);

test("a reader's and a writer's promises are the same whether they are asked for early or late", async () => {
  const observe = async (seed, looksEarly) => {
    const random = seededRandom(seed);
    let controller;
    const { readable, writable } = new TransformStream({ start: (given) => (controller = given) });
    const [reader, writer] = [readable.getReader(), writable.getWriter()];
    const promises = () => [reader.closed, writer.closed, writer.ready];
    const actions = [
      () => writer.write(1),
      () => reader.read(),
      () => writer.close(),
      () => writer.abort('aborted'),
      () => reader.cancel('cancelled'),
      () => controller.error('failed'),
      () => reader.releaseLock(),
      () => writer.releaseLock(),
    ];
    for (let step = 0; step < 3; step++) {
      if (looksEarly) promises();
      actions[random(actions.length)]()?.catch(() => {});
      await turn();
    }
    const last = promises();
    for (const [i, again] of promises().entries()) assert.equal(again, last[i]);
    return Promise.all(last.map(outcomeOf));
  };
  for (let seed = 1; seed <= 300; seed++) assert.deepEqual(await observe(seed, false), await observe(seed, true));
});

test("a sink's signal tells of an abort that came before it was asked for", async () => {
  let controller;
  const stream = new WritableStream({ start: (given) => (controller = given) });
  await Promise.all([stream.abort('first'), stream.abort('second')]);
  assert.equal(controller.signal.reason, 'first');
  assert.equal(controller.signal, controller.signal);
});

test('streams work after a script has replaced Promise and patched its methods', () => {
  const script = `
    const Original = Promise;
    const refuse = () => { throw new Error('patched'); };
    globalThis.Promise = refuse;
    Original.prototype.then = Original.resolve = Original.reject = refuse;
    (async () => {
      const [kept, dropped] = ReadableStream.from(['a', 'b']).pipeThrough(new TextEncoderStream()).tee();
      const piped = dropped.pipeTo(new WritableStream({ async write() {} }));
      for await (const chunk of kept) console.log(chunk[0]);
      console.log(piped instanceof Original, await piped);
    })();`;
  assert.equal(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' }), '97\n98\ntrue undefined\n');
});

test('a Proxy of a stream, and a subclass, are streams', async () => {
  class Letters extends ReadableStream {
    constructor() {
      super({ pull: (controller) => controller.enqueue('a') });
    }
  }
  assert.deepEqual(await new Proxy(new Letters(), {}).getReader().read(), { done: false, value: 'a' });
});

test('pipeline() and the consumers use an iterator that a script has put on a stream', async (t) => {
  assert.equal(await text(ReadableStream.from(['a', 'b'])), 'ab');

  const replaced = ReadableStream.from(['a']);
  replaced[Symbol.asyncIterator] = () => ReadableStream.from(['other']).values();
  assert.equal(await text(replaced), 'other');

  const next = t.mock.method(Object.getPrototypeOf(new ReadableStream().values()), 'next');
  assert.equal(await text(ReadableStream.from(['a', 'b'])), 'ab');
  assert.equal(next.mock.callCount(), 3);
});

test('pipeline() keeps to the pace of a Writable, and cancels and unlocks the stream when that fails', async () => {
  let [pulled, isCancelled] = [0, false];
  const source = new ReadableStream({
    pull: (controller) => controller.enqueue(pulled++),
    cancel: () => (isCancelled = true),
  });
  let finishWrite;
  const write = (_chunk, _encoding, done) => (finishWrite = done);
  const done = pipeline(source, new Writable({ objectMode: true, highWaterMark: 2, write }));
  await turn();
  assert.equal(pulled, 3);
  finishWrite(new Error('full'));
  await assert.rejects(done, /full/);
  assert.deepEqual([isCancelled, source.locked], [true, false]);
});

test("what a listener of fromWeb()'s stream throws is an uncaught exception, and other streams go on", () => {
  const script = `
    process.on('uncaughtException', (error, origin) => console.log(error.message, origin));
    stream.Readable.fromWeb(ReadableStream.from(['a'])).on('data', () => { throw new Error('thrown'); });
    setImmediate(() => ReadableStream.from(['b']).pipeTo(new WritableStream({ write: (chunk) => console.log(chunk) })));`;
  assert.equal(execFileSync(process.execPath, ['-e', script], { encoding: 'utf8' }), 'thrown uncaughtException\nb\n');
});

test('fromWeb() locks a stream at once, but reads nothing until it is read', async () => {
  const source = ReadableStream.from(['a', 'b']);
  const readable = Readable.fromWeb(source, { objectMode: true });
  await turn();
  assert.deepEqual([source.locked, Readable.isDisturbed(source)], [true, false]);
  assert.deepEqual(await readable.toArray(), ['a', 'b']);
});
