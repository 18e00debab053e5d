// OpenTelemetry auto-instrumentation of a CommonJS app: spans, metrics and logs reach an OTLP collector.
// needs: postgres
// needs: redis
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import zlib from 'node:zlib';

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

const child = spawn(
  process.execPath,
  [...['--require', '@opentelemetry/auto-instrumentations-node/register'], `app.cjs`],
  {
    cwd: dir,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    env: {
      ...process.env,
      ...{
        OTEL_NODE_RESOURCE_DETECTORS: 'none',
        OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${port}`,
        OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
        OTEL_BSP_SCHEDULE_DELAY: 200,
        OTEL_BLRP_SCHEDULE_DELAY: 200,
        OTEL_METRIC_EXPORT_INTERVAL: 700,
        OTEL_METRIC_EXPORT_TIMEOUT: 600,
        OTEL_SERVICE_NAME: 'app',
      },
    },
  },
);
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
await sleep(1800);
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
const of = (url) => got.filter((g) => g.url === url && g.body.length).map((g) => JSON.parse(g.body));
const spans = of('/v1/traces')
  .flatMap((b) => b.resourceSpans)
  .flatMap((r) => r.scopeSpans)
  .flatMap((s) => s.spans.map((x) => ({ ...x, lib: s.scope.name.split('instrumentation-')[1] })));
const roots = spans.filter((s) => s.name === 'POST /users/:id');
const inside = count(spans.filter((s) => roots.some((r) => r.traceId === s.traceId)).map((s) => `${s.lib}:${s.name}`));
const all = of('/v1/metrics')
  .flatMap((b) => b.resourceMetrics)
  .flatMap((r) => r.scopeMetrics)
  .flatMap((s) => s.metrics);
const metrics = uniq(all.map((m) => m.name));
show('spans', inside);
show('metrics', metrics);
for (const lib of ['http', 'undici', 'net'])
  show(
    `attributes ${lib}`,
    uniq(
      spans
        .filter((s) => s.lib === lib)
        .flatMap((s) => s.attributes.filter((a) => Object.keys(a.value).length).map((a) => a.key)),
    ),
  );
show(
  'logs',
  of('/v1/logs')
    .flatMap((b) => b.resourceLogs)
    .flatMap((r) => r.scopeLogs)
    .flatMap((s) => s.logRecords).length,
);
assert.equal(roots.length, 3);
for (const lib of ['pg', 'ioredis', 'undici', 'http'])
  assert.ok(
    Object.keys(inside).some((k) => k.startsWith(`${lib}:`)),
    `no ${lib} span`,
  );
assert.equal(propagated.filter((h) => h.traceparent).length, 6);
assert.match(stdout, /"trace_id"/);
for (const m of ['http.server.request.duration', 'nodejs.eventloop.delay.p99', 'v8js.gc.duration'])
  assert.ok(metrics.includes(m), `no ${m}`);
console.log('ok otel-cjs');
