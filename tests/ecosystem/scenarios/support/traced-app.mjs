// Runs the application of serve.cjs under a tracer, beside a collector that keeps all that the tracer sends.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';

export const ROUTE = 'POST /users/:id';
export const REQUESTS = 3;
const PATIENCE_MS = 20_000;

async function listen(handler) {
  const server = http.createServer(handler).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return server;
}

/** Tries until `check` no longer throws, since tracers send in batches. */
async function eventually(check) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(200)) {
    try {
      return await check();
    } catch {}
  }
  return check();
}

/**
 * `env` gets the collector's port. `check` gets what the collector and the upstream server have received, and the
 * application's output. `paths` are asked for after the usual requests.
 */
export async function trace({ args, env, paths = [], check }) {
  const seen = { sent: [], upstreamHeaders: [], stdout: '', stderr: '' };
  const collector = await listen(async (req, res) => {
    const body = Buffer.concat(await req.toArray().catch(() => []));
    const packed = /gzip|deflate/.test(req.headers['content-encoding']);
    const lenient = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
    seen.sent.push({ url: req.url, headers: req.headers, body: packed ? zlib.unzipSync(body, lenient) : body });
    res.setHeader('content-type', 'application/json').end('{}');
  });
  const upstream = await listen((req, res) => {
    seen.upstreamHeaders.push(req.headers);
    res.end('up');
  });
  const child = spawn(process.execPath, args, {
    cwd: import.meta.dirname,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    env: { ...process.env, UPSTREAM: `http://127.0.0.1:${upstream.address().port}`, ...env(collector.address().port) },
  });
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (data) => {
      seen[name] += data;
    });
  }
  process.on('exit', (status) => status !== 0 && console.error(seen.stderr));
  const exited = once(child, 'close');
  const [port] = await Promise.race([once(child, 'message'), exited.then((how) => assert.fail(`it died: ${how}`))]);

  const statusOf = async (path, init) => (await fetch(`http://127.0.0.1:${port}${path}`, init)).status;
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  for (let id = 1; id <= REQUESTS; id++) assert.equal(await statusOf(`/users/${id}`, post), 200);
  assert.equal(await statusOf('/boom'), 500);
  for (const path of paths) assert.equal(await statusOf(path), 200);
  await eventually(() => check(seen));

  child.send('stop');
  assert.deepEqual(await exited, [0, null]);
  for (const server of [collector, upstream]) server.close().closeAllConnections();
}

/** Each request of the application's calls the upstream server twice. */
export function assertPropagated({ upstreamHeaders }, header) {
  assert.equal(upstreamHeaders.filter((headers) => headers[header]).length, 2 * REQUESTS);
}

export function assertIncludes(found, wanted) {
  assert.deepEqual(
    wanted.filter((each) => !found.includes(each)),
    [],
  );
}
