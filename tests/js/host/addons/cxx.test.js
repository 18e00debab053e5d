// Addons on Node's and V8's C++ interface.

const assert = require('node:assert/strict');
const { AsyncLocalStorage, AsyncResource, createHook, executionAsyncId, triggerAsyncId } = require('node:async_hooks');
const { once } = require('node:events');
const { test } = require('node:test');
const { setImmediate: turn } = require('node:timers/promises');
const { Worker } = require('node:worker_threads');
const { addonPath } = require('../../support/addon');
const { runScript } = require('../../support/script');

const addon = require(addonPath('cxx'));
const LOAD = `const addon = require(${JSON.stringify(addonPath('cxx'))});`;

function linesOf(source, flags) {
  const { status, stdout, stderr } = runScript(LOAD + source, { flags });
  assert.deepEqual([status, stderr], [0, '']);
  return stdout.trimEnd().split('\n');
}

const inWorker = (source) =>
  `new (require('node:worker_threads').Worker)(${JSON.stringify(LOAD + source)}, { eval: true })`;

/** What happens, in order, when the addon calls a function that schedules a tick and a microtask. */
function orderOf(way) {
  const order = [];
  const scheduling = () => {
    order.push('call');
    queueMicrotask(() => order.push('microtask'));
    process.nextTick(() => order.push('tick'));
  };
  return new Promise((resolve) => addon.callLater(way, scheduling, () => setImmediate(resolve, [...order])));
}

test('an addon gets its module, and the default loop is the main one', async () => {
  assert.equal(addon.module, require.cache[addonPath('cxx')]);
  assert.equal(addon.facts()[1], true);
  const worker = new Worker(`${LOAD} require('node:worker_threads').parentPort.postMessage(addon.facts()[1])`, {
    eval: true,
  });
  assert.deepEqual(await once(worker, 'message'), [false]);
});

test("Node's names lead to gyre's code or to nothing, even through dlsym()", () => {
  assert.equal(addon.fileOfSymbol('_ZN4node19GetCurrentEventLoopEPN2v87IsolateE'), process.execPath);
  for (const name of ['_ZN4node5StartEiPPc', '_ZN4node13SpinEventLoopEPNS_11EnvironmentE', '_ZTVN4node11EnvironmentE'])
    assert.equal(addon.fileOfSymbol(name), undefined);
});

test('ticks and microtasks run when the outermost callback or scope ends', async () => {
  assert.deepEqual(await orderOf('resource'), ['call', 'tick', 'microtask']);
  assert.deepEqual(await orderOf('ids'), ['call', 'tick', 'microtask']);
  assert.deepEqual(await orderOf('scope'), ['call', 'call', 'tick', 'tick', 'microtask', 'microtask']);
});

test('a callback from inside a script returns, throws, and leaves ticks for later', () => {
  let ticked = false;
  const object = {
    twïce(value) {
      process.nextTick(() => {
        ticked = true;
      });
      return [this, value * 2];
    },
    fail(error) {
      throw error;
    },
  };
  assert.deepEqual([...addon.callMethod(object, 'twïce', 21), ticked], [object, 42, false]);
  assert.throws(() => addon.callMethod(object, 'fail', new URIError('mine')), URIError);
  assert.equal(addon.callMethod(object, 'absent'), undefined);
});

test("what a callback throws goes to the addon's TryCatch, or else is uncaught", () => {
  const run = (way) =>
    linesOf(`process.on('uncaughtException', (error) => console.log('uncaught', error.message));
      addon.callLater('${way}', () => {
        process.nextTick(console.log, 'tick');
        throw new Error('${way}');
      }, (error) => error && console.log('caught', error.message));`);
  assert.deepEqual(run('resource'), ['uncaught resource', 'tick']);
  assert.deepEqual(run('ids'), ['uncaught ids', 'tick']);
  assert.deepEqual(run('scope'), ['uncaught scope', 'uncaught scope', 'tick', 'tick']);
  assert.deepEqual(run('catch'), ['caught catch', 'tick']);
  assert.deepEqual(run('fatal').sort(), ['caught fatal', 'tick', 'uncaught fatal']);
  const { status, stderr } = runScript(`${LOAD} addon.callLater('ids', () => { throw new Error('nobody') })`);
  assert.equal(status, 1);
  assert.match(stderr, /Error: nobody/);
});

test("a resource's callback has its async context, and hooks see its life", async () => {
  const storage = new AsyncLocalStorage();
  const events = [];
  const destroyed = Promise.withResolvers();
  let id;
  const hook = createHook({
    init(asyncId, type, trigger) {
      if (type !== 'Later') return;
      id = asyncId;
      events.push(['init', trigger]);
    },
    before: (asyncId) => asyncId === id && events.push('before'),
    after: (asyncId) => asyncId === id && events.push('after'),
    destroy: (asyncId) => asyncId === id && destroyed.resolve(),
  }).enable();
  const creator = executionAsyncId();
  const record = () => events.push([storage.getStore(), executionAsyncId(), triggerAsyncId(), ...addon.asyncIds()]);
  storage.run('mine', () => addon.callLater('resource', record));
  const keepAlive = setInterval(() => {}, 1000);
  await destroyed.promise;
  clearInterval(keepAlive);
  hook.disable();
  assert.deepEqual(events, [['init', creator], 'before', ['mine', id, creator, id, creator], 'after']);
});

test('an addon reads the ids that scripts do', async () => {
  const check = () => assert.deepEqual(addon.asyncIds(), [executionAsyncId(), triggerAsyncId()]);
  check();
  new AsyncResource('Mine').runInAsyncScope(check);
  await turn();
  check();
});

test('to an addon the async context is a Map, whose added keys pass to the contexts made from it', async () => {
  const [outer, inner, key] = [new AsyncLocalStorage(), new AsyncLocalStorage(), {}];
  const seen = () => [outer, inner, key].map((each) => addon.asyncContext().get(each));
  await outer.run(1, async () => {
    addon.asyncContext().set(key, 'span');
    await inner.run(2, async () => {
      await turn();
      assert.deepEqual(seen(), [1, 2, 'span']);
      addon.asyncContext().set(key, 'child');
      assert.deepEqual(outer.run(3, seen), [3, 2, 'child']);
      assert.deepEqual([outer.getStore(), inner.getStore()], [1, 2]);
    });
    assert.deepEqual(seen(), [1, undefined, 'span']);
    inner.enterWith(4);
    inner.disable();
    assert.deepEqual(seen(), [1, undefined, 'span']);
  });
});

test('each way of making a Buffer gives one', () => {
  const made = addon.makeBuffers(new TextEncoder().encode('view').buffer);
  assert.deepEqual(
    made,
    ['copy', 'owned', 'lent', 'hex', 'ie', ''].map((text) => Buffer.from(text)),
  );
  assert.throws(() => structuredClone(0, { transfer: [made[2].buffer] }), { name: 'DataCloneError' });
  assert.equal(addon.allocate(5).length, 5);
  assert.throws(() => addon.allocate(2 ** 60), { code: 'ERR_BUFFER_TOO_LARGE' });
});

test('lent memory and wrapped objects are freed by the collector, and when a worker ends', () => {
  const make = 'addon.makeBuffers(new ArrayBuffer(4)), new addon.Counter()';
  const count = 'console.log(addon.facts()[0], addon.countersAlive())';
  const source = `globalThis.kept = [${make}];
    ${count};
    kept = null;
    const collect = setInterval(() => {
      gc();
      if (addon.facts()[0] + addon.countersAlive() > 0) return;
      clearInterval(collect);
      ${inWorker(`globalThis.kept = [${make}]`)}.on('exit', () => ${count});
    });`;
  assert.deepEqual(linesOf(source, ['--expose-gc']), ['1 1', '0 0']);
});

test("an addon's objects work, and are not taken for gyre's own", () => {
  const counter = new addon.Counter();
  assert.deepEqual([counter.next(), counter.next()], [1, 2]);
  assert.throws(() => structuredClone(counter), { name: 'DataCloneError' });
  assert.deepEqual(structuredClone(new addon.Collected()), {});
});

test('bytes and strings convert as Buffer converts them', () => {
  const bytes = Buffer.from('é€ and ~~~?!');
  for (const encoding of ['utf8', 'UTF-8', 'ascii', 'latin1', 'binary', 'hex', 'base64', 'base64url', 'ucs2']) {
    const text = bytes.toString(encoding);
    assert.equal(addon.encode(bytes, encoding), text);
    const expected = Buffer.from(text, encoding);
    assert.deepEqual(addon.decode(text, encoding, 100), [expected.length, expected]);
  }
  assert.deepEqual(addon.encode(bytes.subarray(2), 'buffer'), bytes.subarray(2));
  assert.equal(addon.encode(bytes, 'unknown'), bytes.toString());
  assert.deepEqual(addon.decode('é€', 'utf8', 4), [5, Buffer.from('é')]);
});

test('errors of system calls have their fields', () => {
  assert.deepEqual(
    addon.makeErrors().map((error) => ({ ...error, message: error.message })),
    [
      { errno: 2, code: 'ENOENT', syscall: 'open', path: '/é', message: "ENOENT, No such file or directory '/é'" },
      { errno: 10, code: 'ECHILD', message: 'ECHILD, not you' },
      {
        errno: -17,
        code: 'EEXIST',
        syscall: 'link',
        path: '/a',
        dest: '/b',
        message: "EEXIST: file already exists, link '/a' -> '/b'",
      },
      { errno: -32, code: 'EPIPE', syscall: 'write', message: 'EPIPE: gone, write' },
    ],
  );
});

test('hooks run when a realm ends, the newest first, and only AtExit() after process.exit()', () => {
  const all = ['asynchronous', 'second', 'first', 'at exit'];
  assert.deepEqual(linesOf('addon.addHooks()'), all);
  assert.deepEqual(linesOf('addon.addHooks(); process.exit()'), ['at exit']);
  const spinning = "addon.addHooks(); require('node:worker_threads').parentPort.postMessage(0); for (;;);";
  assert.deepEqual(linesOf(`const worker = ${inWorker(spinning)}.on('message', () => worker.terminate())`), all);
});

test('a worker can be terminated inside a callback', async () => {
  for (const way of ['resource', 'ids', 'scope']) {
    const source = `${LOAD} addon.callLater('${way}', () => {
      require('node:worker_threads').parentPort.postMessage(0);
      for (;;);
    })`;
    const worker = new Worker(source, { eval: true });
    await once(worker, 'message');
    assert.equal(await worker.terminate(), 1);
  }
});

test('an interrupt reaches a script that never yields', () => {
  const flag = new Uint8Array(new SharedArrayBuffer(1));
  addon.interrupt(flag);
  while (Atomics.load(flag, 0) === 0);
  assert.equal(flag[0], 1);
});

test("the loop waits between an addon's prepare and check handles, and still serves timers, sockets and the pool", () => {
  const source = `globalThis.waited = new Float64Array(1);
    addon.timeWaits(waited);
    const server = require('node:http').createServer((req, res) => setTimeout(() => res.end('served'), 100));
    server.listen(0, '127.0.0.1', async () => {
      await require('node:fs/promises').stat('.');
      console.log(await (await fetch('http://127.0.0.1:' + server.address().port)).text());
      server.close();
      await new Promise(setImmediate);
      console.log(waited[0] >= performance.nodeTiming.idleTime - 1);
    });`;
  assert.deepEqual(linesOf(source), ['served', 'true']);
});

test('an addon runs an isolate of its own, with its tasks', () => {
  const source = `WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]))
    .then((module) => { globalThis.result = [module, typeof process] })`;
  assert.deepEqual(addon.runInOwnIsolate(source), ['[object WebAssembly.Module],undefined', false, true]);
  assert.equal(require('node:zlib').crc32('still here'), 4272021908);
});

test("an addon may lock the isolate, and use the isolate's first slot", () => {
  const digest = () => require('node:crypto').createHash('md5').digest('hex');
  assert.deepEqual([addon.lockAndUseSlot(digest), digest()], Array(2).fill('d41d8cd98f00b204e9800998ecf8427e'));
});
