const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { promiseHooks } = require('node:v8');
const { seededRandom } = require('../../support/random.js');

function counting(limit) {
  let next = 0;
  return new ReadableStream({ pull: (controller) => (next < limit ? controller.enqueue(next++) : controller.close()) });
}

/** What a pipe does, written with a reader and a writer, so that every step has its promise. */
async function pipeByScript(source, destination) {
  const [reader, writer] = [source.getReader(), destination.getWriter()];
  const failure = Promise.all([reader.closed, writer.closed]);
  let lastWrite;
  const copy = async () => {
    for (;;) {
      await writer.ready;
      const { done, value } = await reader.read();
      if (done) return writer.close();
      lastWrite = writer.write(value).catch(() => {});
    }
  };
  try {
    await Promise.all([copy(), failure]);
  } catch (error) {
    reader.cancel(error).catch(() => {});
    await lastWrite;
    await writer.abort(error);
    throw error;
  }
}

/** Drives a chain of streams by hand, and returns what each of them saw, and had seen whenever all was quiet. */
async function observeChain(seed, connect) {
  const random = seededRandom(seed);
  const seen = { source: [], sink: [], results: [], quiet: [] };
  const strategy = (least) => ({ highWaterMark: least + random(3) });
  let feed;
  let stream = new ReadableStream(
    { start: (controller) => (feed = controller), cancel: (reason) => seen.source.push(`cancel ${reason}`) },
    strategy(0),
  );
  const link = (writable) => {
    const index = seen.results.push('pending') - 1;
    connect(stream, writable).then(
      () => (seen.results[index] = 'done'),
      (reason) => (seen.results[index] = reason),
    );
  };
  for (let stage = random(4); stage > 0; stage--) {
    const log = [];
    seen[`stage ${stage}`] = log;
    const [copies, kind] = [random(3), random(3)];
    const transform = (chunk, controller) => {
      log.push(chunk);
      for (let i = 0; i < copies; i++) controller.enqueue(chunk);
      return kind === 2 ? Promise.resolve() : undefined;
    };
    const transformer = { transform: kind === 0 ? undefined : transform, flush: () => log.push('flush') };
    const { readable, writable } = new TransformStream(transformer, strategy(1), strategy(0));
    link(writable);
    stream = readable;
  }
  let write;
  const isSlow = random(2) === 1;
  const sink = {
    write(chunk) {
      seen.sink.push(chunk);
      write = isSlow ? Promise.withResolvers() : undefined;
      return write?.promise;
    },
    close: () => seen.sink.push('close'),
    abort: (reason) => seen.sink.push(`abort ${reason}`),
  };
  link(new WritableStream(sink, strategy(1)));

  let [count, isOpen] = [0, true];
  for (let step = 0; step < 30; step++) {
    const choice = random(40);
    if (choice < 20) write?.resolve();
    else if (choice < 37) for (let i = random(3); isOpen && i >= 0; i--) feed.enqueue(count++);
    else if (choice === 37 && isOpen) feed.close();
    else if (choice === 38) feed.error('source failed');
    else write?.reject('sink failed');
    await turn();
    isOpen &&= choice !== 37 && choice !== 38 && seen.source.length === 0;
    seen.quiet.push(`${feed.desiredSize} ${seen.sink.length}`);
  }
  return seen;
}

test('a pipe gives every stream the events, and the back-pressure, that a reader and a writer would', async () => {
  for (let seed = 1; seed <= 300; seed++) {
    const piped = await observeChain(seed, (source, destination) => source.pipeTo(destination));
    assert.deepEqual(piped, await observeChain(seed, pipeByScript), `seed ${seed}`);
  }
});

test("a pipe through the library's own transform makes no more promises than its script ends need", async () => {
  const promisesFor = async (stages) => {
    let stream = counting(1000);
    for (let i = 0; i < stages; i++) stream = stream.pipeThrough(new TransformStream());
    let made = 0;
    const stop = promiseHooks.onInit(() => made++);
    await stream.pipeTo(new WritableStream());
    stop();
    return made;
  };
  const [plain, long] = [await promisesFor(0), await promisesFor(10)];
  assert.ok(long < plain + 1000, `${long} against ${plain}`);
});

test("a script's transformer and sink get a microtask between calls, and are never called from enqueue()", async () => {
  const seen = [];
  const note = (name) => {
    seen.push(name);
    queueMicrotask(() => seen.push(`after ${name}`));
  };
  let feed;
  const transform = (chunk, controller) => {
    note('transform');
    controller.enqueue(chunk);
  };
  const done = new ReadableStream({ start: (controller) => (feed = controller) })
    .pipeThrough(new TransformStream({ transform }, { highWaterMark: 9 }, { highWaterMark: 9 }))
    .pipeTo(new WritableStream({ write: () => note('write') }, { highWaterMark: 9 }));
  await turn();
  for (const chunk of [1, 2, 3]) feed.enqueue(chunk);
  feed.close();
  assert.deepEqual(seen, []);
  await done;
  for (const name of ['transform', 'write']) {
    const own = seen.filter((event) => event.endsWith(name));
    assert.deepEqual(
      own,
      Array(3)
        .fill([name, `after ${name}`])
        .flat(),
    );
  }
});

test("a script that writes to an identity transform waits the standard's two microtasks", async () => {
  const { writable } = new TransformStream({}, undefined, { highWaterMark: 9 });
  await turn();
  let isWritten = false;
  writable
    .getWriter()
    .write(1)
    .then(() => (isWritten = true));
  const seen = [];
  for (let i = 0; i < 3; i++) {
    await undefined;
    seen.push(isWritten);
  }
  assert.deepEqual(seen, [false, false, true]);
});

test('long chains and long queues do not overflow the stack', async () => {
  let stream = counting(3);
  for (let i = 0; i < 10_000; i++) stream = stream.pipeThrough(new TransformStream());
  assert.deepEqual(await Array.fromAsync(stream), [0, 1, 2]);

  const roomy = { highWaterMark: Infinity };
  const queued = counting(100_000).pipeThrough(new TransformStream({}, roomy, roomy));
  assert.equal((await Array.fromAsync(queued)).length, 100_000);

  const parts = new Blob(Array(50_000).fill('a')).stream().getReader({ mode: 'byob' });
  assert.equal((await parts.read(new Uint8Array(50_000), { min: 50_000 })).value.length, 50_000);
});

test('a pipe whose ends never wait still lets timers run', async () => {
  const controller = new AbortController();
  setTimeout(() => controller.abort('enough'), 1);
  const endless = counting(Infinity).pipeTo(new WritableStream(), { signal: controller.signal });
  await assert.rejects(endless, (reason) => reason === 'enough');
});

test('a chunk is written in the async context that enqueued it, and the end in that of the pipe', async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  const note = (name) => void seen.push(`${name} ${storage.getStore()}`);
  let feed;
  const source = new ReadableStream({ start: (controller) => (feed = controller) });
  const transform = (chunk, controller) => {
    note('transform');
    controller.enqueue(chunk);
  };
  const middle = storage.run('first', () =>
    source.pipeThrough(new TransformStream({ transform, flush: () => note('flush') })),
  );
  const sink = new WritableStream({ write: () => note('write'), close: () => note('close') });
  const done = storage.run('second', () => middle.pipeTo(sink));
  for (const name of ['a', 'b']) {
    await turn();
    storage.run(name, () => feed.enqueue(name));
  }
  await turn();
  storage.run('closer', () => feed.close());
  await done;
  assert.deepEqual(seen, ['transform a', 'write a', 'transform b', 'write b', 'flush first', 'close second']);
});

test('two pipes that one job wakes each keep their own async context', async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  const feeds = ['a', 'b'].map((name) => {
    let feed;
    const sink = new WritableStream({ write: () => void seen.push(`${name} ${storage.getStore()}`) });
    new ReadableStream({ start: (controller) => (feed = controller) }).pipeTo(sink);
    return () => storage.run(name, () => feed.enqueue(1));
  });
  await turn();
  await counting(1).pipeTo(new WritableStream({ write: () => feeds.forEach((feed) => void feed()) }));
  assert.deepEqual(seen, ['a a', 'b b']);
});

test('a chunk that comes while an aborted pipe winds down is left for the next reader', async () => {
  let feed;
  const source = new ReadableStream({ start: (controller) => (feed = controller) });
  const aborter = new AbortController();
  const sink = new WritableStream({ abort: () => turn().then(() => feed.enqueue('late')) });
  const done = source.pipeTo(sink, { signal: aborter.signal, preventCancel: true });
  await turn();
  aborter.abort();
  await assert.rejects(done, { name: 'AbortError' });
  assert.equal((await source.getReader().read()).value, 'late');
});
