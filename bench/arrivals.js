// Open-loop load, as from a reverse proxy: requests leave on time, however slow the answers are.

const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');

const OPEN_AT_FIRST = 32;
const MOST_CONNECTIONS = 512;
const LAST_WAIT_MS = 1500;

/** Moments in milliseconds, with the gaps of a Poisson process. They are the same on every run. */
function poisson(perSecond, seconds) {
  const moments = [];
  let seed = 20_240_229;
  for (let at = 0; at < seconds * 1000; at += (Math.log(2_147_483_647 / seed) * 1000) / perSecond) {
    moments.push(at);
    seed = (seed * 48_271) % 2_147_483_647;
  }
  return moments;
}

/**
 * Sends each `{ at, path }`, and adds its `status` and `latency`. The latency counts from when it was due. One that
 * failed, or had no answer soon after the last was sent, has status 0 and an infinite latency.
 */
async function offer(port, plan) {
  const limits = { maxSockets: MOST_CONNECTIONS, maxFreeSockets: MOST_CONNECTIONS };
  const agent = new http.Agent({ keepAlive: true, scheduling: 'fifo', ...limits });
  const get = (path) =>
    new Promise((resolve) => {
      const onResponse = (response) => response.resume().on('end', () => resolve(response.statusCode));
      http.get({ host: '127.0.0.1', port, path, agent }, onResponse).on('error', () => resolve(0));
    });
  for (let round = 0; round < 20; round++) await Promise.all(Array.from({ length: OPEN_AT_FIRST }, () => get('/')));

  const results = plan.map((each) => ({ ...each, status: 0, latency: Infinity })).sort((a, b) => a.at - b.at);
  const answers = [];
  const began = performance.now();
  for (const result of results) {
    const early = began + result.at - performance.now();
    if (early > 0) await sleep(Math.ceil(early));
    const record = (status) =>
      status && Object.assign(result, { status, latency: performance.now() - began - result.at });
    answers.push(get(result.path).then(record));
  }
  await Promise.race([Promise.all(answers), sleep(LAST_WAIT_MS, undefined, { ref: false })]);
  const final = results.map((result) => ({ ...result }));
  agent.destroy();
  return final;
}

module.exports = { offer, poisson };
