// Open-loop load, as from a reverse proxy: requests leave on time, however slow the answers are.

const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const { setTimeout: sleep } = require('node:timers/promises');

const OPEN_AT_FIRST = 32;
const MOST_CONNECTIONS = 4096;
const HTTP2_SESSIONS = 4;
const MODULUS = 2_147_483_647;

/** Returns a function that gives numbers between 0 and 1, the same ones for the same seed. */
function seededRandom(seed) {
  let state = (seed * 20_240_229) % MODULUS;
  return () => {
    state = (state * 48_271) % MODULUS;
    return state / MODULUS;
  };
}

/** Moments in milliseconds, with the gaps of a Poisson process. */
function poisson(perSecond, seconds, random) {
  const moments = [];
  for (let at = 0; at < seconds * 1000; at += (Math.log(1 / random()) * 1000) / perSecond) moments.push(at);
  return moments;
}

// A client's `get(path)` resolves with the status once the whole response has come, or with 0 if it fails.

function http1Client(module, port) {
  const limits = { maxSockets: MOST_CONNECTIONS, maxFreeSockets: MOST_CONNECTIONS };
  const agent = new module.Agent({ keepAlive: true, scheduling: 'fifo', rejectUnauthorized: false, ...limits });
  const get = (path) =>
    new Promise((resolve) => {
      const onResponse = (response) =>
        response.resume().on('close', () => resolve(response.complete ? response.statusCode : 0));
      module.get({ host: '127.0.0.1', port, path, agent }, onResponse).on('error', () => resolve(0));
    });
  return { get, close: () => agent.destroy() };
}

function http2Client(port) {
  const sessions = [];
  let count = 0;
  function nextSession() {
    const index = count++ % HTTP2_SESSIONS;
    if (!sessions[index] || sessions[index].closed || sessions[index].destroyed) {
      sessions[index] = http2.connect(`https://127.0.0.1:${port}`, { rejectUnauthorized: false });
      sessions[index].on('error', () => {}); // Its streams report it.
    }
    return sessions[index];
  }
  const get = (path) =>
    new Promise((resolve) => {
      const stream = nextSession().request({ ':path': path });
      stream.on('response', (headers) => stream.resume().on('end', () => resolve(headers[':status'])));
      stream.on('error', () => resolve(0)).on('close', () => resolve(0));
    });
  function close() {
    for (const session of sessions) session.destroy();
  }
  return { get, close };
}

const clients = {
  http: (port) => http1Client(http, port),
  https: (port) => http1Client(https, port),
  http2: http2Client,
};

/**
 * Warms the server up on `/`, sends each `{ at, path }`, and adds its `status` and `latency`. The latency counts from
 * when it was due. One that failed, or had no answer `patience` ms after the last was sent, has status 0 and an
 * infinite latency, and the first kind has `hasFailed`. `onStart` is called at moment 0.
 */
async function offer(port, plan, { protocol = 'http', patience = 1500, onStart } = {}) {
  const { get, close } = clients[protocol](port);
  for (let round = 0; round < 20; round++) await Promise.all(Array.from({ length: OPEN_AT_FIRST }, () => get('/')));

  const results = plan.map((each) => ({ ...each, status: 0, latency: Infinity })).sort((a, b) => a.at - b.at);
  const answers = [];
  onStart?.();
  const began = performance.now();
  for (const result of results) {
    const early = began + result.at - performance.now();
    if (early > 0) await sleep(Math.ceil(early));
    const record = (status) =>
      Object.assign(result, status ? { status, latency: performance.now() - began - result.at } : { hasFailed: true });
    answers.push(get(result.path).then(record));
  }
  await Promise.race([Promise.all(answers), sleep(patience, undefined, { ref: false })]);
  const final = results.map((result) => ({ ...result }));
  close();
  return final;
}

/** The latency that `share` of the results do not exceed. */
function percentile(results, share) {
  const latencies = Float64Array.from(results, ({ latency }) => latency).sort();
  return latencies[Math.floor(latencies.length * share)];
}

module.exports = { offer, percentile, poisson, seededRandom };
