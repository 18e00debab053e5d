// What the docs of release 0.1.0 told programs to use. These lists never change: a name may leave only with an upgrade
// step in the changelog. Its examples are still those of examples/, which tests/js/examples runs.

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { makeFolder } = require('../support/folder.js');
const { until } = require('../support/serving.js');
const { Line, distinct, supervise } = require('../support/supervised.js');

// Every flag of its --help. Those in one text may be given together.
const FLAGS = [
  `-h --help -v --version --v8-options`,
  `-e 1 --eval=1 -p --print -i --interactive --input-type=module-typescript --entry-url --env-file=.env
   --env-file-if-exists=.env --title=app`,
  `-c --check --run=build --use-openssl-ca`,
  `--watch --watch-path=. --watch-preserve-output --watch-kill-signal=SIGINT`,
  `--loops=2 --loops=auto --sticky --shed --shed=150 --watchdog --watchdog=500 --watchdog-kill=9000 --drain=25
   --metrics=9464 --metrics=0.0.0.0:9464 --status=9464`,
  `-r a --require=a --import=a --experimental-loader=a -C a --conditions=a --preserve-symlinks --preserve-symlinks-main
   --no-global-search-paths --no-addons --force-node-api-uncaught-exceptions-policy --no-require-module --no-strip-types
   --no-experimental-detect-module --experimental-import-meta-resolve --experimental-shadow-realm
   --no-experimental-global-navigator --no-experimental-websocket --no-warnings --disable-warning=A --redirect-warnings=a
   --trace-warnings --no-deprecation --pending-deprecation --throw-deprecation --trace-deprecation --enable-source-maps
   --async-stacks --async-stacks=100 --trace-uncaught --trace-require-module=all --trace-exit --unhandled-rejections=warn
   --abort-on-uncaught-exception --zero-fill-buffers --disable-proto=delete --max-old-space-size=100
   --max-old-space-size-percentage=50 --expose-gc --v8-pool-size=2 --no-node-snapshot`,
  `--cpu-prof --cpu-prof-dir=a --cpu-prof-name=a --cpu-prof-interval=100 --heap-prof --heap-prof-dir=a --heap-prof-name=a
   --heap-prof-interval=100 --heapsnapshot-signal=SIGUSR2 --heapsnapshot-near-heap-limit=1 --diagnostic-dir=a
   --report-uncaught-exception --report-on-signal --report-signal=SIGHUP --report-dir=a --report-filename=a
   --report-compact --report-exclude-env`,
  `--max-http-header-size=32768 --insecure-http-parser --use-env-proxy --dns-result-order=ipv4first
   --no-network-family-autoselection --network-family-autoselection-attempt-timeout=100 --tls-min-v1.0 --tls-min-v1.1
   --tls-min-v1.2 --tls-max-v1.2 --tls-cipher-list=HIGH --tls-keylog=a --trace-tls --use-system-ca
   --openssl-config=a --openssl-legacy-provider --secure-heap=65536 --secure-heap-min=4`,
  `--tls-min-v1.3 --tls-max-v1.3 --use-bundled-ca --test --test-only --test-name-pattern=a --test-skip-pattern=b
   --test-reporter=tap --test-reporter-destination=stdout --test-concurrency=1 --test-timeout=100 --test-force-exit
   --test-isolation=none --test-shard=1/2 --test-global-setup=a --test-update-snapshots`,
];

// Each has a `loop` label.
const METRICS = {
  gauge: ['loop_up', 'loop_utilization', 'loop_delay_seconds', 'loop_heap_bytes', 'loop_connections'],
  counter: ['loop_busy_seconds', 'requests', 'sheds', 'takeovers', 'stalls', 'restarts'].map((name) => `${name}_total`),
};

const FILES = {
  '.env': '\uFEFFGREETING=hello\r\n',
  'package.json': JSON.stringify({ scripts: { build: 'echo $NODE_RUN_SCRIPT_NAME $NODE_RUN_PACKAGE_JSON_PATH' } }),
  'script.ts': 'const words: string[] = process.argv.slice(2); console.log(words.join());',
  'enum.ts': 'enum A {}',
  'a.test.js': "require('node:test')('passes', ({ mock }) => mock.module('node:os'));",
  'library/found.js': 'module.exports = "found";',
  'echo.js': 'onmessage = ({ data }) => postMessage(data + typeof self);',
  'web-worker.js': `const worker = new (require('gyre:worker').Worker)('./echo.js');
    worker.onmessage = ({ data }) => (console.log(data), worker.terminate());
    worker.postMessage('an ');`,
  'stack.js': 'setTimeout(function later() { throw new Error(); });',
  'profile.js': `const session = new (require('node:inspector').Session)();
    session.connect();
    for (const name of ['enable', 'start']) session.post('Profiler.' + name);
    session.post('Profiler.stop', (error, { profile }) => console.log(profile.nodes[0].callFrame.functionName));`,
};
const CACHE_FOLDER = ['-p', 'require("module").getCompileCacheDir()'];

// The arguments, what the output and then the status must match, the environment, and standard input.
const COMMANDS = [
  [['script.ts', 'a', 'b'], /^a,b\n0$/],
  [['enum.ts'], /ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX.*1$/s],
  [['-'], /^2\n0$/, {}, 'console.log(1 + 1)'],
  [['-i'], /'hello'.*0$/s, { NODE_REPL_HISTORY: '' }, "const text = await 'hello'\ntext\n"],
  [['--env-file=.env', '-p', 'process.env.GREETING'], /^hello\n0$/],
  [['--run', 'build', '--', '$HOME'], /^build \/.*package\.json \$HOME\n0$/],
  [['--test'], /pass 1\n.*0$/s],
  [['-p', 'process.versions.gyre'], /^\d+\.\d+\.\d+\n0$/],
  [['-p', 'process.title'], /^one\n0$/, { NODE_OPTIONS: '--title=one' }],
  [['-p', 'process.title'], /^two\n0$/, { GYRE_OPTIONS: '--title=two' }],
  [['-p', 'require("found")'], /^found\n0$/, { NODE_PATH: 'library' }],
  [CACHE_FOLDER, /\/\.cache\/gyre\/compile-cache\n0$/],
  [CACHE_FOLDER, /\/named\/gyre-\d+\n0$/, { NODE_COMPILE_CACHE: 'named' }],
  [CACHE_FOLDER, /^undefined\n0$/, { NODE_DISABLE_COMPILE_CACHE: '1' }],
  [['-p', 's = http.createServer(); [s.keepAliveTimeout, s.sendTimeout, s.fd]'], /^\[ 65000, 300000, null ]\n0$/],
  [['web-worker.js'], /^an object\n0$/],
  [['--async-stacks', 'stack.js'], /later.*--- scheduled by ---\n +at setTimeout.*1$/s],
  [['profile.js'], /^\(root\)\n0$/],
  [['missing.js'], /1$/],
  [['-e', 'process.on("uncaughtException", () => null.x); throw 1'], /7$/],
  [['--no-such-flag'], /9$/],
  [['--input-type=module', '-e', 'await new Promise(() => {})'], /13$/],
];

function outcome(args, cwd, env = {}, input = '') {
  return new Promise((resolve) => {
    const done = (error, stdout, stderr) => resolve(stdout + stderr + (error?.code ?? 0));
    const child = execFile(process.execPath, args, { cwd, env: { HOME: cwd, ...env } }, done);
    child.stdin.on('error', () => {}).end(input);
  });
}

describe('a program for 0.1.0', { concurrency: 2 }, () => {
  test('may give every flag', async (t) => {
    const cwd = makeFolder(t, FILES)();
    for (const flags of FLAGS) assert.match(await outcome(['-v', ...flags.split(/\s+/)], cwd), /\n0$/, flags);
  });

  for (const [args, expected, env, input] of COMMANDS) {
    test(`runs as ${[...Object.keys(env ?? {}), 'gyre', ...args].join(' ')}`, async (t) => {
      assert.match(await outcome(args, makeFolder(t, FILES)(), env, input), expected);
    });
  }

  test('finds its profiles, snapshots and reports by their names', async (t) => {
    const at = makeFolder(t);
    await outcome(
      ['--cpu-prof', '--heap-prof', '--report-uncaught-exception', '-e', 'v8.writeHeapSnapshot(); x'],
      at(),
    );
    const names = fs.readdirSync(at()).map((name) => name.replace(/\.[\d.]+\./, '.*.'));
    const written = ['CPU.*.cpuprofile', 'Heap.*.heapprofile', 'Heap.*.heapsnapshot', 'report.*.json'];
    assert.deepEqual(names.filter((name) => name !== '.cache').sort(), written);
  });

  test('serves, reports, reloads and drains under the flags of its templates', async (t) => {
    const source = `
      process.on('SIGUSR2', () => say('signalled'));
      process.on('SIGTERM', () => (say('drained'), process.exit()));
      serveHttp((request, response) => {
        if (request.url.startsWith('/report')) blockUntil('go');
        response.end('served');
      });`;
    const app = supervise(t, ['--loops=2', '--shed', '--watchdog', '--drain=25', '--metrics=0'], source);
    const [{ value: port }] = await app.said('http', 2);
    const [address] = await until(() => /127\.0\.0\.1:\d+/.exec(app.output.stderr));
    const get = (path) => fetch(`http://${address}${path}`);
    await until(async () => (await get('/readyz')).ok);
    for (const path of ['/', '/healthz', '/status', '/status.json']) assert.equal((await get(path)).status, 200, path);
    assert.match(await outcome([`--status=${address.split(':')[1]}`], app.at()), /^LOOP .*0$/s);

    const answer = new Line(port).get('/report?secret');
    await app.logged(/gyre: loop \d \(pid \d+\) has been blocked for \d+ ms in GET \/report\n/);
    app.touch('go');
    assert.equal(await answer, 'served');
    await app.logged(/gyre: loop \d \(pid \d+\) is running again after \d+ ms\n/);

    const metrics = await (await get('/metrics')).text();
    for (const [type, names] of Object.entries(METRICS)) {
      for (const name of names)
        assert.match(metrics, new RegExp(`^# TYPE gyre_${name} ${type}\ngyre_${name}\\{loop="0"\\} \\d`, 'm'));
    }
    assert.match(metrics, /^# TYPE gyre_request_duration_seconds histogram\n\w+_bucket\{le="/m);

    app.child.kill('SIGUSR2');
    await app.said('signalled', 2);
    app.reload();
    await app.said('drained', 2);
    assert.deepEqual(distinct(app.events('http')), [port]);
    app.child.kill('SIGTERM');
    assert.deepEqual(await app.ended, [0, null]);
  });
});
