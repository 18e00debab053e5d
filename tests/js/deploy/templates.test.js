// Runs the command of each file in deploy/, and checks the rest of the file against what then answers.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { activate, holdSocket } = require('../support/activation.js');
const { makeFolder } = require('../support/folder.js');
const { lineReader } = require('../support/lines.js');
const { runGyre } = require('../support/script.js');
const { freePort } = require('../support/services.js');
const { send, until } = require('../support/serving.js');

const SERVER = `const fs = require('node:fs');
require('node:http').createServer(async ({ url }, response) => {
  if (url === '/slow') console.log('slow');
  while (url === '/slow' && !fs.existsSync('go')) await new Promise((resolve) => setTimeout(resolve, 5));
  response.end(String(process.pid));
}).listen(process.env.PORT, '127.0.0.1');`;

/** Returns a function that gives what a pattern captures in the file. */
function template(name) {
  const text = fs.readFileSync(path.join(__dirname, '../../../deploy', name), 'utf8');
  return (pattern) => (pattern.exec(text) ?? assert.fail(`${name} lacks ${pattern}`))[1];
}

const flagOf = (command, name) => command.find((word) => word.startsWith(`--${name}=`)).split('=')[1];
const get = (port, path) => send({ host: '127.0.0.1', port, path });

/** Only the ports differ from the file's, and they stay on loopback. */
async function start(t, [program, ...args], socket) {
  assert.equal(path.basename(program), 'gyre');
  const at = makeFolder(t, { 'server.js': SERVER });
  const port = socket?.port ?? (await freePort());
  const metrics = await freePort();
  const moved = args.map((word) => word.replace(/^--metrics=.*/, `--metrics=${metrics}`).replace('=auto', '=2'));
  const child = activate(t, socket ? [socket] : [], [process.execPath, ...moved], { cwd: at(), env: { PORT: port } });
  const statusOf = async (path) => (await get(metrics, path).catch(() => ({}))).status;
  await until(async () => (await statusOf('/readyz')) === 200);
  return { at, child, port, metrics, statusOf };
}

test('the Kubernetes manifest', async (t) => {
  const find = template('kubernetes.yaml');
  const command = JSON.parse(find(/command: (.*)/));
  const portNamed = (name) => find(new RegExp(`name: ${name}\\s+containerPort: (\\d+)`));
  const probe = (kind) => {
    const [path, port] = find(new RegExp(`${kind}Probe:\\s+httpGet:\\s+path: (\\S+\\s+port: \\S+)`)).split(/\s+port: /);
    assert.equal(`0.0.0.0:${portNamed(port)}`, flagOf(command, 'metrics'));
    return path;
  };
  assert.equal(portNamed(find(/targetPort: (\w+)/)), find(/name: PORT\s+value: "(\d+)"/));
  assert.equal(`0.0.0.0:${find(/prometheus.io\/port: "(\d+)"/)}`, flagOf(command, 'metrics'));
  const needed = Number(find(/preStop:\s+sleep:\s+seconds: (\d+)/)) + Number(flagOf(command, 'drain'));
  assert(find(/terminationGracePeriodSeconds: (\d+)/) > needed);

  const { at, child, port, metrics, statusOf } = await start(t, command);
  const probes = () => Promise.all([probe('readiness'), probe('liveness')].map(statusOf));
  assert.deepEqual(await probes(), [200, 200]);
  assert.match((await get(metrics, find(/prometheus.io\/path: (.*)/))).content, /^gyre_requests_total\{/m);

  const slow = get(port, '/slow');
  await lineReader(child.stdout)();
  child.kill('SIGTERM');
  await until(async () => (await probes())[0] === 503);
  assert.deepEqual(await probes(), [503, 200]);
  fs.writeFileSync(at('go'), '');
  assert.equal((await slow).status, 200);
  assert.deepEqual(await child.ended, [0, null]);
});

test('the Dockerfile', async (t) => {
  const find = template('Dockerfile');
  const command = JSON.parse(find(/^CMD (.*)/m));
  const [, check] = JSON.parse(find(/^HEALTHCHECK CMD (.*)/m));
  assert.equal(check, `--status=${flagOf(command, 'metrics')}`);
  assert.equal(find(/^EXPOSE (\d+)/m), find(/^ENV PORT=(\d+)/m));
  assert(path.matchesGlob(`gyre-${process.versions.gyre}-linux-x64.tar.gz`, find(/--file \/context\/(.*)/)));

  const { child, port, metrics } = await start(t, command);
  assert.equal((await get(port)).status, 200);
  assert.equal(runGyre([`--status=${metrics}`]).status, 0);
  child.kill('SIGTERM');
  assert.deepEqual(await child.ended, [0, null]);
  assert.equal(runGyre([`--status=${metrics}`]).status, 1);
});

test('the systemd units', async (t) => {
  const find = template('app.service');
  const command = find(/^ExecStart=(.*)/m).split(' ');
  assert.equal(template('app.socket')(/^ListenStream=(\d+)/m), find(/^Environment=PORT=(\d+)/m));
  assert(find(/^TimeoutStopSec=(\d+)/m) > Number(flagOf(command, 'drain')));

  const { child, port, metrics } = await start(t, command, await holdSocket(t));
  assert.equal(flagOf(command, 'metrics'), `\${${find(/^Environment=(\w+)=9464/m)}}`);
  const pids = async () => (await get(metrics, '/status.json')).loops.map(({ pid }) => pid);
  await until(async () => (await get(metrics, '/status.json')).loops.every(({ up }) => up));
  const old = await pids();
  const [program, ...reload] = find(/^ExecReload=(.*)/m)
    .replace(/\$\{MAINPID\}/, child.pid)
    .split(' ');
  assert.equal(program, command[0]);
  assert.equal(runGyre(reload).status, 0);
  await until(async () => !old.includes(Number((await get(port)).content)));
});
