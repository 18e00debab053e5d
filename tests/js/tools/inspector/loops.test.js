// PAUSE_SECONDS=10 makes the pause long, and the test then prints the latency of the other requests.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { startDebugged } = require('../../support/debugger.js');
const { until } = require('../../support/serving.js');

const PAUSE_MS = 1000 * Number(process.env.PAUSE_SECONDS ?? 2.5);
const SERVER = `const server = require('node:http').createServer((request, response) => {
  if (request.url === '/stop') debugger;
  if (request.url === '/stay') request.socket.stays = true;
  response.end(String(process.pid));
}).listen(0, '127.0.0.1', () => console.log('port', server.address().port));`;

test('while a loop is paused, the other takes its connections, and nothing reports or kills it', async (t) => {
  const flags = ['--loops=2', '--inspect=0', '--shed=1500', '--watchdog=1500', '--watchdog-kill=2000'];
  const program = startDebugged(t, { 'server.js': SERVER }, [...flags, 'server.js']);
  const [, port] = await program.printed(/port (\d+)[\s\S]*port/);
  const client = await (await program.attach()).begin();
  const pausedPid = `${(await client.call('Runtime.evaluate', { expression: 'process.pid' })).result.value}`;

  async function ask(agent, path = '/') {
    const [response] = await once(http.get({ host: '127.0.0.1', port, path, agent }), 'response');
    assert.equal(response.statusCode, 200);
    return text(response);
  }
  async function connectionTo(isPaused, path) {
    return until(async () => {
      const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
      t.after(() => agent.destroy());
      return ((await ask(agent, path)) === pausedPid) === isPaused && agent;
    });
  }
  // On a busy machine, any request may be taken over, unless its socket has something stored on it.
  const stopper = await connectionTo(true, '/stay');
  // `false` makes a new connection for each request.
  const agents = [false, false];
  for (const isPaused of [true, true, true, false, false, false]) agents.push(await connectionTo(isPaused));

  let isRunning = true;
  const latencies = [];
  const traffic = Promise.all(
    agents.map(async (agent) => {
      for (; isRunning; await sleep(5)) {
        const start = performance.now();
        await ask(agent);
        latencies.push(performance.now() - start);
      }
    }),
  );
  const stopped = ask(stopper, '/stop');
  assert.equal((await client.paused()).place, 'server.js:2');
  await sleep(PAUSE_MS);
  // Every connection gets its last answer while the loop is still paused.
  isRunning = false;
  await traffic;
  await client.call('Debugger.resume');
  assert.equal(await stopped, pausedPid);
  await until(async () => (await ask(false)) === pausedPid);
  assert.doesNotMatch(program.output, /^gyre: /m);

  latencies.sort((a, b) => a - b);
  const at = (share) => latencies[Math.ceil(latencies.length * share) - 1].toFixed(1);
  t.diagnostic(`${latencies.length} requests: p50 ${at(0.5)} ms, p99 ${at(0.99)} ms, longest ${at(1)} ms`);
});
