// The clients that check and load a server. A workload names one, so every runtime meets the same.
// `check` throws on a wrong status or body. `load` returns { requests, seconds, failed }, and most give `p99`, in ms.

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const os = require('node:os');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const zlib = require('node:zlib');

const CLIENT_CORE = '1';
const PATIENCE_MS = 60_000;
const LOCKSTEP = path.join(path.dirname(process.execPath), 'lockstep');

const origin = (port, { secure }) => `${secure ? 'https' : 'http'}://127.0.0.1:${port}`;
const url = (port, workload) => `${origin(port, workload)}${workload.path ?? '/'}`;
const lastLineAsJson = (report) => JSON.parse(report.trim().split('\n').at(-1));

const headerOptions = ({ headers = {} }) =>
  Object.entries(headers).flatMap(([name, value]) => ['-H', `${name}: ${value}`]);

function run(command, seconds, env) {
  const options = { encoding: 'utf8', env: { ...process.env, ...env }, timeout: seconds * 1000 + PATIENCE_MS };
  return execFileSync('taskset', ['-c', CLIENT_CORE, ...command.map(String)], options);
}

const checkBody = (body, expected) => assert(expected.test?.(body) ?? expected === body, 'wrong body');

async function checkHttp1(port, workload) {
  const { body, headers, expected, secure } = workload;
  const options = { method: body ? 'POST' : 'GET', headers, agent: false, rejectUnauthorized: false };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const request = (secure ? https : http).request(url(port, workload), { ...options, signal });
  const [response] = await once(request.end(body), 'response');
  assert.equal(response.statusCode, 200);
  const plain = response.headers['content-encoding'] ? response.pipe(zlib.createGunzip()) : response;
  checkBody(await text(plain), expected);
}

async function checkHttp2(port, workload) {
  const session = http2.connect(origin(port, workload), { rejectUnauthorized: false });
  session.on('error', () => {}); // The stream reports it.
  try {
    const { path = '/', body } = workload;
    const fields = { ':path': path, ':method': body ? 'POST' : 'GET', ...workload.headers };
    const stream = session.request(fields, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (body) stream.end(body);
    const [headers] = await once(stream, 'response');
    assert.equal(headers[':status'], 200);
    checkBody(await text(stream), workload.expected);
  } finally {
    session.destroy();
  }
}

function wrk(port, workload, seconds, connections) {
  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  const env = { BENCH_PIPELINE: workload.pipeline ?? 1 };
  if (workload.body) {
    env.BENCH_BODY_FILE = path.join(scratch.path, 'body');
    fs.writeFileSync(env.BENCH_BODY_FILE, workload.body);
  }
  // wrk's own duration is in whole seconds, but it also reports when it is interrupted.
  const limit = ['timeout', '--foreground', '--preserve-status', '--signal=INT', seconds];
  const options = [
    '-t1',
    `-c${connections}`,
    `-d${Math.ceil(seconds) + 1}`,
    '--timeout=10s',
    ...headerOptions(workload),
  ];
  const script = path.join(__dirname, 'wrk.lua');
  return lastLineAsJson(run([...limit, 'wrk', ...options, '-s', script, url(port, workload)], seconds, env));
}

function h2load(target, options) {
  const began = performance.now();
  const report = run(['h2load', ...options, target], 0);
  const counts = /(\d+) succeeded, (\d+) failed.*\n.* (\d+) 3xx, (\d+) 4xx, (\d+) 5xx/.exec(report);
  const [requests, ...failures] = counts.slice(1).map(Number);
  return { requests, seconds: (performance.now() - began) / 1000, failed: Math.max(...failures) };
}

function loadHttp2(port, workload, seconds, streams) {
  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  const [body, log] = ['body', 'log'].map((name) => path.join(scratch.path, name));
  const options = [`-c${streams / 10}`, '-m10', `-D${Math.round(seconds * 1000)}ms`, ...headerOptions(workload)];
  if (workload.body) {
    fs.writeFileSync(body, workload.body);
    options.push('-d', body);
  }
  if (!workload.measuresLatency) return h2load(url(port, workload), options);
  const result = h2load(url(port, workload), [...options, `--log-file=${log}`]);
  // Each line ends with a request's time in microseconds.
  const times = Float64Array.from(fs.readFileSync(log, 'latin1').match(/\d+$/gm), Number).sort();
  return { ...result, p99: times[Math.floor(times.length * 0.99)] / 1000 };
}

/** An exchange is a message, and how its reply starts and ends. Also returns `p99`, in milliseconds. */
function lockstep(port, { warmUp = 0 }, seconds, connections, opening, exchange) {
  const messages = [...opening, ...exchange].map((bytes) => Buffer.from(bytes).toString('hex'));
  return lastLineAsJson(run([LOCKSTEP, port, connections, warmUp, seconds, ...messages], warmUp + seconds));
}

/** A text frame of under 126 bytes, as the client sends it and as it comes back. */
function echoExchange(message) {
  const payload = Buffer.from(message);
  const mask = [0x37, 0xfa, 0x21, 0x3d];
  const masked = payload.map((byte, i) => byte ^ mask[i % 4]);
  return [[0x81, 0x80 | payload.length, ...mask, ...masked], [0x81, payload.length], payload];
}

const GET = 'GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n';
const UPGRADE = [
  `${GET}Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${'A'.repeat(22)}==\r\n\r\n`,
  'HTTP/1.1 101',
  '\r\n\r\n',
];

const clients = {
  http: { tool: 'wrk', check: checkHttp1, load: wrk },
  http2: {
    tool: 'h2load',
    check: checkHttp2,
    load: loadHttp2,
  },
  // wrk would resume its sessions.
  handshakes: {
    tool: 'h2load',
    check: checkHttp1,
    load(port, workload, seconds) {
      const count = Math.ceil(seconds * 100) * 10;
      return h2load(url(port, workload), ['--h1', `-c${count}`, `-n${count}`, '-r10', '--rate-period=10ms']);
    },
  },
  // These two check every reply as they load.
  crowd: {
    load(port, workload, seconds, connections) {
      const exchange = [`${GET}\r\n`, 'HTTP/1.1 200', workload.expected];
      return lockstep(port, workload, seconds, connections, exchange, exchange);
    },
  },
  webSocket: {
    load: (port, workload, seconds, connections) =>
      lockstep(port, workload, seconds, connections, UPGRADE, echoExchange(workload.expected)),
  },
};

const clientFor = (workload) => clients[workload.client ?? 'http'];

module.exports = { CLIENT_CORE, clientFor };
