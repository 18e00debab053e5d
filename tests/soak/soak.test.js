// Mixed traffic with aborts, for SOAK_MINUTES at SOAK_RATE, against two loops. No answer may be wrong, and memory
// and descriptors must stay flat.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { issue } = require('../js/support/certificates.js');
const { makeFolder } = require('../js/support/folder.js');
const { lineReader } = require('../js/support/lines.js');
const { seededRandom } = require('../js/support/random.js');
const { until } = require('../js/support/serving.js');
const { makeTraffic } = require('./traffic.js');

const MINUTES = Number(process.env.SOAK_MINUTES ?? 20);
/** How many times the usual rate. */
const RATE = Number(process.env.SOAK_RATE ?? 1);
const ROUNDS = 20;
const TICK_MS = 20;
// A machine that cannot keep up sends less, so that queues are not taken for leaks.
const MOST_IN_FLIGHT = 64;
const MOST_GROWTH = 1.1;

const megabytes = (bytes) => Math.round(bytes / 1e5) / 10;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const proc = (pid, file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
const residentOf = (pid) => proc(pid, 'status').match(/RssAnon:\s*(\d+)/)[1] * 1024;
const cpuSecondsOf = (pid) => sum(proc(pid, 'stat').split(') ')[1].split(' ').slice(11, 13).map(Number)) / 100;

/** Without the one timer that a loop opens when it is first busy. */
function descriptorsOf(pid) {
  const open = fs.readdirSync(`/proc/${pid}/fd`);
  const isTimer = (fd) => {
    try {
      return fs.readlinkSync(`/proc/${pid}/fd/${fd}`) === 'anon_inode:[timerfd]';
    } catch {
      return false; // It has just been closed.
    }
  };
  return open.length - open.some(isTimer);
}

/** Starts each kind at its rate for that long, waits for the answers, and returns how many there were. */
async function send(kinds, milliseconds, random) {
  const inFlight = new Set();
  const failures = [];
  let count = 0;
  for (const start = performance.now(); performance.now() < start + milliseconds; ) {
    const tick = sleep(TICK_MS);
    for (const { name, rate, run } of inFlight.size < MOST_IN_FLIGHT ? kinds : []) {
      for (let due = rate * RATE * TICK_MS; random(1000) < due; due -= 1000, count++) {
        const exchange = { name };
        inFlight.add(exchange);
        run()
          .catch((error) => failures.push(`${name}: ${error.stack}`))
          .finally(() => inFlight.delete(exchange));
      }
    }
    await tick;
  }
  await until(() => inFlight.size === 0).catch(() =>
    failures.push(...[...inFlight].map(({ name }) => `${name} hangs`)),
  );
  assert.deepEqual(failures, []);
  return count;
}

test(`${MINUTES} minutes of mixed traffic`, async (t) => {
  const random = seededRandom(1);
  const large = Buffer.from(Array.from({ length: 1 << 20 }, () => 97 + random(16)));
  const at = makeFolder(t, { large });
  const { key, cert, ca } = issue({ altNames: ['127.0.0.1'] });
  const server = spawn(process.execPath, ['--loops=2', '--expose-gc', require.resolve('./app.js')], {
    cwd: at(),
    env: { ...process.env, KEY: key, CERT: cert, NODE_ENV: 'production' },
  });
  t.after(() => server.kill('SIGKILL'));
  let complaints = '';
  server.stderr.on('data', (text) => (complaints += text));
  const nextLine = lineReader(server.stdout);
  const fromBothLoops = async () => [JSON.parse(await nextLine()), JSON.parse(await nextLine())];

  const loops = await fromBothLoops();
  const pids = [server.pid, ...loops.map(({ pid }) => pid)];
  const total = (measure) => sum(pids.map(measure));
  const traffic = makeTraffic({ ports: loops[0].ports, ca, large, random });
  await traffic.ready;
  const descriptors = total(descriptorsOf);

  const rounds = [];
  while (rounds.length < ROUNDS) {
    const exchanges = await send(traffic.kinds, (MINUTES * 60_000) / ROUNDS, random);
    assert.equal(complaints, '');
    const allResident = total(residentOf);
    traffic.closeIdle();
    await until(() => total(descriptorsOf) <= descriptors).catch(() => assert.equal(total(descriptorsOf), descriptors));
    server.kill('SIGUSR2');
    const reports = await fromBothLoops();
    const [held, young] = ['held', 'young'].map((figure) => megabytes(sum(reports.map((loop) => loop[figure]))));
    // The young generation may grow at any time, up to a fixed limit.
    const resident = megabytes(allResident - young * 1e6);
    rounds.push({ exchanges, resident, held });
    console.log(
      `${rounds.length}/${ROUNDS}: ${exchanges} exchanges, ${resident} MB resident and ${young} MB young,`,
      `${held} MB in heaps and buffers, ${total(descriptorsOf)} descriptors`,
    );
  }
  const exchanges = sum(rounds.map((round) => round.exchanges));
  const cpu = Math.round(total(cpuSecondsOf) + cpuSecondsOf('self'));
  console.log(`${exchanges} exchanges, none wrong, for ${cpu} s of CPU on both sides`);

  // The first quarter warms up.
  for (const figure of ['resident', 'held']) {
    const [early, late] = [rounds.slice(ROUNDS / 4, ROUNDS / 2), rounds.slice(-ROUNDS / 4)].map((quarter) =>
      median(quarter.map((round) => round[figure])),
    );
    assert.ok(late <= early * MOST_GROWTH, `${figure} memory grew from ${early} MB to ${late} MB`);
  }
  assert.deepEqual(fs.readdirSync(at()), ['large']);
  traffic.close();
  server.kill('SIGTERM');
  assert.deepEqual([await once(server, 'close'), complaints], [[0, null], '']);
});
