const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');
const { runScript, startScript } = require('../../support/script.js');

// Its name needs escaping in JSON, and it counts CPU time so that a busy machine gives as many samples.
const NAME = 'büsy "\\';
const BUSY = `({ ${JSON.stringify(NAME)}() {
  for (const start = process.threadCpuUsage(); process.threadCpuUsage(start).user < 30_000; );
} })[${JSON.stringify(NAME)}]();`;

const filesIn = (folder) => fs.readdirSync(folder).sort();
const read = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

function assertCpuProfile(file, name = NAME) {
  const { nodes, samples, timeDeltas, startTime, endTime } = read(file);
  const ids = new Set(nodes.map(({ id }) => id));
  assert.equal(nodes[0].callFrame.functionName, '(root)');
  assert.ok([...samples, ...nodes.flatMap(({ children }) => children)].every((id) => ids.has(id)));
  assert.equal(samples.length, timeDeltas.length);
  assert.ok(startTime < endTime);
  assert.ok(nodes.some(({ callFrame }) => callFrame.functionName === name));
}

test('--cpu-prof writes a profile however the program ends', (t) => {
  const endings = [
    ['', 0],
    ['process.exit(3)', 3],
    ['throw 1', 1],
    ['process.kill(process.pid); console.log("survived")', 'SIGTERM'],
  ];
  for (const [ending, expected] of endings) {
    const at = makeFolder(t);
    const { status, signal, stdout, pid } = runScript(BUSY + ending, { flags: ['--cpu-prof'], cwd: at() });
    assert.deepEqual([status ?? signal, stdout], [expected, '']);
    assert.match(filesIn(at()).join(), new RegExp(`^CPU\\.\\d{8}\\.\\d{6}\\.${pid}\\.0\\.001\\.cpuprofile$`));
    assertCpuProfile(at(filesIn(at())[0]));
  }
});

test('a signal ends a busy or a waiting program, once its profile is written', async (t) => {
  const at = makeFolder(t);
  const waits = [
    ['console.log(); for (;;);', NAME],
    ['setTimeout(console.log, 100); setInterval(() => {}, 1e6)', '(idle)'],
  ];
  for (const [rest, name] of waits) {
    const flags = ['--cpu-prof', `--cpu-prof-dir=${at('new/folder')}`, `--cpu-prof-name=\${pid}.json`];
    const child = startScript(BUSY + rest, { flags });
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    assert.deepEqual(await once(child, 'exit'), [null, 'SIGINT']);
    assertCpuProfile(at(`new/folder/${child.pid}.json`), name);
  }
});

test('each worker has a file, whether it ends, is terminated or is still running', (t) => {
  const at = makeFolder(t);
  const script = `(async () => {
    const code = ${JSON.stringify(`${BUSY} worker_threads.parentPort.postMessage(0);`)};
    const workers = ['', 'for (;;);', 'for (;;);'].map((rest) => new worker_threads.Worker(code + rest, { eval: true }));
    await Promise.all(workers.map((worker) => events.once(worker, 'message')));
    await workers[1].terminate();
    process.exit();
  })()`;
  const { pid } = runScript(script, { flags: ['--cpu-prof', '--cpu-prof-name=p.json'], cwd: at() });
  const ofWorkers = [1, 2, 3].map((id) => `p.${pid}.${id}.json`);
  assert.deepEqual(filesIn(at()), [...ofWorkers, 'p.json']);
  for (const file of ofWorkers) assertCpuProfile(at(file));
});

test('each loop has a file', async (t) => {
  const at = makeFolder(t, {
    'app.js': `${BUSY} require('http').createServer().listen(0, '127.0.0.1', () => console.log('up'))`,
  });
  const flags = ['--loops=2', '--cpu-prof', '--cpu-prof-name=p.json', `--cpu-prof-dir=${at('out')}`];
  const child = startScript(`require(${JSON.stringify(at('app.js'))})`, { flags });
  let output = '';
  child.stdout.on('data', (text) => {
    output += text;
    if (output === 'up\nup\n') child.kill('SIGTERM');
  });
  await once(child, 'close');
  assert.equal(filesIn(at('out')).length, 2);
  for (const file of filesIn(at('out'))) assertCpuProfile(at('out', file));
});

test('--heap-prof shows what allocated the memory in use', (t) => {
  const at = makeFolder(t);
  const flags = ['--heap-prof', '--heap-prof-interval=256', `--diagnostic-dir=${at()}`];
  runScript('function hoard() { return Array.from({ length: 1e4 }, Object); } kept = hoard()', { flags });
  assert.match(filesIn(at()).join(), /^Heap\..*\.heapprofile$/);
  const { head, samples } = read(at(filesIn(at())[0]));
  const flatten = (node) => [node, ...node.children.flatMap(flatten)];
  const hoard = flatten(head).find(({ callFrame }) => callFrame.functionName === 'hoard');
  assert.ok(flatten(hoard).some(({ id, selfSize }) => selfSize > 5e4 && samples.some(({ nodeId }) => nodeId === id)));
});

test('heap snapshots are written on a signal and near the limit', (t) => {
  const hoarding = 'class Needle {} const kept = [new Needle()];';
  const cases = [
    [['--heapsnapshot-signal=SIGUSR2'], 'process.once("SIGUSR2", () => process.exit()).kill(process.pid, "SIGUSR2")'],
    [
      ['--heapsnapshot-near-heap-limit=1', '--max-old-space-size=16', '--max-semi-space-size=1'],
      'while (fs.readdirSync(".").length === 0) kept.push(Array(1e4).fill(0.5)); process.exit()',
    ],
  ];
  for (const [flags, script] of cases) {
    const at = makeFolder(t);
    runScript(`${hoarding} setInterval(() => kept, 1e6); ${script}`, { flags, cwd: at() });
    assert.match(filesIn(at()).join(), /^Heap\.[^,]*\.heapsnapshot$/);
    const { snapshot, nodes, strings } = read(at(filesIn(at())[0]));
    assert.equal(nodes.length, snapshot.node_count * snapshot.meta.node_fields.length);
    assert.ok(strings.includes('Needle'));
  }
});

test('bad profile flags are refused before the program runs', () => {
  const refusals = [
    [['--cpu-prof-name=x'], /--cpu-prof-name must be used with --cpu-prof/],
    [['--cpu-prof', '--cpu-prof-interval=soon'], /invalid value for --cpu-prof-interval/],
    [['--heap-prof', '--heap-prof-interval=0'], /--heap-prof-interval/],
    [['--cpu-prof', '--cpu-prof-dir=/dev/null/x'], /ENOTDIR/],
  ];
  for (const [flags, message] of refusals) {
    const { stdout, stderr } = runScript('console.log("ran")', { flags });
    assert.equal(stdout, '');
    assert.match(stderr, message);
  }
});
