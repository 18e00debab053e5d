const assert = require('node:assert/strict');
const inspector = require('node:inspector');
const { Session } = require('node:inspector/promises');
const { test } = require('node:test');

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

test('a command that gyre lacks is an error, with or without a callback', async (t) => {
  const lacking = { code: 'ERR_NOT_IMPLEMENTED', message: /Debugger\.enable/ };
  await assert.rejects(connect(t).post('Debugger.enable'), lacking);
  assert.throws(() => connect(t, inspector.Session).post('Debugger.enable'), lacking);
});
