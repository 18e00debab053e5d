const assert = require('node:assert/strict');
const { once } = require('node:events');
const inspector = require('node:inspector');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');
const { setImmediate } = require('node:timers/promises');
const { runInThisContext } = require('node:vm');
const { Worker } = require('node:worker_threads');
const { runScript } = require('../../support/script.js');

function connect(t, Kind = Session) {
  const session = new Kind();
  session.connect();
  t.after(() => session.disconnect());
  return session;
}

test('a session takes a CPU profile', async (t) => {
  const session = connect(t);
  await assert.rejects(session.post('Profiler.start'), { message: 'Inspector error -32000: Profiler is not enabled' });
  await session.post('Profiler.enable');
  await session.post('Profiler.setSamplingInterval', { interval: 100 });
  assert.deepEqual(await session.post('Profiler.start'), {});
  const { profile } = await session.post('Profiler.stop');
  assert.equal(profile.nodes[0].callFrame.functionName, '(root)');
  assert.equal(profile.samples.length, profile.timeDeltas.length);
  await assert.rejects(session.post('Profiler.stop'), { code: 'ERR_INSPECTOR_COMMAND' });
});

test('a session samples the heap, until it is disconnected', async (t) => {
  const first = connect(t);
  await first.post('HeapProfiler.startSampling');
  first.disconnect();
  await assert.rejects(first.post('HeapProfiler.stopSampling'), { code: 'ERR_INSPECTOR_NOT_CONNECTED' });

  const session = connect(t);
  await session.post('HeapProfiler.startSampling', { samplingInterval: 256 });
  const hoard = () => new Array(50_000).fill(0);
  const kept = hoard();
  const { profile } = await session.post('HeapProfiler.stopSampling');
  assert.match(JSON.stringify(profile.head), /"functionName":"hoard"/);
  assert.equal(kept.length, 50_000);
});

test('a heap snapshot comes in chunks', async (t) => {
  const session = connect(t);
  let json = '';
  session.on('HeapProfiler.addHeapSnapshotChunk', ({ params }) => (json += params.chunk));
  await session.post('HeapProfiler.takeHeapSnapshot', null);
  assert.ok(JSON.parse(json).strings.includes('größe'));
});

test('a session of the same thread sees a pause, and may disconnect in the middle of it', (t) => {
  const session = connect(t, inspector.Session);
  const seen = [];
  session.on('Debugger.paused', ({ params }) => {
    const { callFrameId } = params.callFrames[0];
    session.post('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'local' }, (_, { result }) => {
      seen.push(result.value);
      session.disconnect();
    });
  });
  session.post('Debugger.enable');
  new Function('const local = 7; debugger; debugger;')();
  assert.deepEqual(seen, [7]);
});

test('a session may stop debugging while it is told of a script', async (t) => {
  const stops = [(session) => session.disconnect(), (session) => session.post('Debugger.disable')];
  for (const event of ['Debugger.scriptParsed', 'Debugger.breakpointResolved']) {
    for (const stop of stops) {
      const session = connect(t, inspector.Session);
      const seen = [];
      session.post('Debugger.enable');
      for (const lineNumber of [0, 1]) session.post('Debugger.setBreakpointByUrl', { url: 'two-lines', lineNumber });
      session.once(event, () => stop(session));
      assert.equal(runInThisContext(`Math.abs(1);\nMath.abs(-2); // ${event} ${stop}`, 'two-lines'), 2);
      await setImmediate();
      session.on('inspectorNotification', ({ method }) => seen.push(method));
      runInThisContext('debugger');
      assert.deepEqual(seen, []);
    }
  }
});

test('a command that is under way fails when its session ends, and so does one that does not exist', async (t) => {
  const session = connect(t);
  await assert.rejects(session.post('Network.nothing'), { code: 'ERR_INSPECTOR_COMMAND', message: /-32601/ });
  const pending = session.post('Runtime.evaluate', { expression: 'new Promise(() => {})', awaitPromise: true });
  session.disconnect();
  await assert.rejects(pending, { code: 'ERR_INSPECTOR_CLOSED' });
});

test('a worker reads the locals of an exception on the main thread, as error reporters do', async (t) => {
  const reporter = `
    const { parentPort } = require('node:worker_threads');
    const session = new (require('node:inspector/promises').Session)();
    session.connectToMainThread();
    session.on('Debugger.paused', async ({ params }) => {
      const { objectId } = params.callFrames[0].scopeChain[0].object;
      parentPort.postMessage((await session.post('Runtime.getProperties', { objectId })).result[0].value.value);
      session.disconnect();
    });
    session.post('Debugger.enable');
    session.post('Debugger.setPauseOnExceptions', { state: 'all' }).then(() => parentPort.postMessage('ready'));
    setInterval(() => {}, 1000);`;
  const worker = new Worker(reporter, { eval: true });
  t.after(() => worker.terminate());
  await once(worker, 'message');
  assert.throws(() => ((order) => order.missing.id)('order 7'), TypeError);
  assert.deepEqual(await once(worker, 'message'), ['order 7']);
});

test('the Network domain shows requests and their bodies', () => {
  async function program() {
    const server = http.createServer((_, res) => res.setHeader('content-type', 'text/plain; charset=utf-8').end('é'));
    await events.once(server.listen(0, '127.0.0.1'), 'listening');
    const session = new (require('node:inspector/promises').Session)();
    session.connect();
    await session.post('Network.enable');
    const url = `http://127.0.0.1:${server.address().port}/`;
    for (const send of [
      () => fetch(url, { method: 'POST', body: 'sent' }),
      () => http.get(url, (res) => res.resume()),
    ]) {
      send();
      const [{ params }] = await events.once(session, 'Network.loadingFinished');
      const { body } = await session.post('Network.getResponseBody', params);
      console.log(body, (await session.post('Network.getRequestPostData', params).catch(() => {}))?.postData);
    }
    process.exit();
  }
  assert.equal(runScript(program, { flags: ['--experimental-network-inspection'] }).stdout, 'é sent\né undefined\n');
});
