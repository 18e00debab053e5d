// dd-trace on a CommonJS app: spans reach an agent.
// needs: postgres
// needs: redis
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import zlib from 'node:zlib';
import { unpack } from 'msgpackr';

const dir = fs.mkdtempSync(path.join(import.meta.dirname, '.tmp-'));
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));
const sleep = (ms) => new Promise((r) => setTimeout(r, ms));
const got = [];
const collector = http
  .createServer(async (req, res) => {
    let body = Buffer.concat(await req.toArray().catch(() => []));
    if (req.headers['content-encoding'] === 'gzip') body = zlib.gunzipSync(body, { finishFlush: 2 });
    if (req.headers['content-encoding'] === 'deflate') body = zlib.inflateSync(body);
    got.push({ url: req.url, headers: req.headers, body });
    res.setHeader('content-type', 'application/json');

    res.end('{}');
  })
  .listen(0, '127.0.0.1');
const propagated = [];
const upstream = http
  .createServer((req, res) => {
    propagated.push(req.headers);
    res.end('up');
  })
  .listen(0, '127.0.0.1');
await Promise.all([once(collector, 'listening'), once(upstream, 'listening')]);
const port = collector.address().port,
  up = `http://127.0.0.1:${upstream.address().port}`;
const modules = { express: 'express', pg: 'pg', Redis: 'ioredis', pino: 'pino', http: 'node:http' };
fs.writeFileSync(
  `${dir}/app.cjs`,
  `${Object.entries(modules)
    .map(([n, m]) => `const ${n} = require('${m}');`)
    .join('\n')}
const pool = new pg.Pool(), redis = new Redis(process.env.REDIS_URL), log = pino(), app = express();
app.use(express.json());
app.post('/users/:id', async (req, res) => {
  await pool.query('SELECT $1::int AS n', [req.params.id]);
  await redis.set('k', 'v');
  await (await fetch('${up}/by-fetch')).text();
  await new Promise((r) => http.get('${up}/by-http', (m) => m.resume().on('end', r)));
  log.info('handled');
  let junk = []; for (let i = 0; i < 300000; i++) junk.push({ i });
  res.json({ n: junk.length });
});
app.get('/boom', function failing() { const orderId = 42; throw new Error('boom ' + orderId); });

const server = app.listen(0, '127.0.0.1', () => process.send(server.address().port));
process.on('message', async () => { ; process.exit(0); });`,
);

const child = spawn(process.execPath, [...['--require', 'dd-trace/init'], `app.cjs`], {
  cwd: dir,
  stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  env: {
    ...process.env,
    ...{
      DD_TRACE_AGENT_URL: `http://127.0.0.1:${port}`,
      DD_INSTRUMENTATION_TELEMETRY_ENABLED: false,
      DD_REMOTE_CONFIGURATION_ENABLED: false,
      DD_CRASHTRACKING_ENABLED: false,
      DD_TRACE_FLUSH_INTERVAL: 200,
      DD_LOGS_INJECTION: true,
      DD_DOGSTATSD_HOST: '127.0.0.1',
      DD_DOGSTATSD_PORT: port,
    },
  },
});
let stdout = '',
  stderr = '';
child.stdout.on('data', (d) => (stdout += d));
child.stderr.on('data', (d) => (stderr += d));
const exited = once(child, 'close');
const [appPort] = await Promise.race([
  once(child, 'message'),
  exited.then((s) => assert.fail(`the app died at start: ${s}\n${stderr}`)),
]);
await sleep(0);
for (const id of [1, 2, 3])
  assert.equal(
    (
      await fetch(`http://127.0.0.1:${appPort}/users/${id}`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: '{}',
      })
    ).status,
    200,
  );
assert.equal((await fetch(`http://127.0.0.1:${appPort}/boom`)).status, 500);
await sleep(1500);
child.send('stop');
assert.deepEqual(await exited, [0, null], stderr);
collector.close();
collector.closeAllConnections();
upstream.close();
const count = (list) =>
  Object.fromEntries(
    Object.entries(Object.groupBy(list, (x) => x))
      .map(([k, v]) => [k, v.length])
      .sort(),
  );
const show = (name, value) => console.log(name, JSON.stringify(value));
const uniq = (list) => [...new Set(list)].sort();
show('stderr', stderr.replace(/^\s+at .*\n/gm, '').slice(0, 1500));
show('paths', uniq(got.map((g) => g.url.replace(/&(license_key|run_id|marshal_format|protocol_version)=[^&]*/g, ''))));
const spans = got
  .filter((g) => /traces/.test(g.url))
  .flatMap((g) => unpack(g.body))
  .flat();
const roots = spans.filter((s) => s.resource === 'POST /users/:id');
const inside = count(
  spans.filter((s) => roots.some((r) => r.trace_id === s.trace_id)).map((s) => `${s.name}:${s.meta.component}`),
);
show('spans', inside);
show('tags', uniq(spans.flatMap((s) => [...Object.keys(s.meta), ...Object.keys(s.metrics)])));
assert.equal(roots.length, 3);
for (const name of ['pg.query', 'redis.command', 'http.request'])
  assert.ok(
    Object.keys(inside).some((k) => k.startsWith(name)),
    `no ${name}`,
  );
assert.equal(propagated.filter((h) => h['x-datadog-trace-id']).length, 6);
assert.match(stdout, /"trace_id"/);

console.log('ok dd-trace-cjs');
