const assert = require('node:assert/strict');
const { spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { App } = require('../support/serving.js');

/** Runs a script whose standard output goes to `head`, and returns its errors and then its status. */
function intoHead(script) {
  const command = '{ "$0" -e "$1"; echo "status $?" >&2; } | head -c 1';
  return spawnSync('sh', ['-c', command, process.execPath, script], { encoding: 'utf8', timeout: 60_000 }).stderr;
}

test('a program that writes without end into a closed pipe ends with EPIPE', () => {
  for (const script of [
    'for (;;) fs.writeSync(1, "x")',
    'setInterval(() => process.stdout.write("x"))',
    'fs.createReadStream("/dev/zero").pipe(process.stdout)',
    'new worker_threads.Worker("setInterval(() => process.stdout.write(`x`))", { eval: true })',
  ]) {
    assert.match(intoHead(script), /EPIPE[\s\S]*status 1\n$/, script);
  }
});

test("a child that closes its input fails the parent's write", async () => {
  const child = spawn('sh', ['-c', 'exec <&-; echo; exec sleep 60']);
  await once(child.stdout, 'data');
  child.stdin.on('error', () => child.kill());
  const error = await new Promise((resolve) => child.stdin.write(Buffer.alloc(1 << 20), resolve));
  assert.equal(error.code, 'EPIPE');
  assert.equal(spawnSync('true', { input: Buffer.alloc(1 << 22) }).status, 0);
});

test('a supervisor whose log has no reader still restarts its loops', async (t) => {
  const app = await App.start(t, ['--loops=1']);
  const { pid } = await app.get('/');
  app.child.stderr.destroy();
  await assert.rejects(app.get('/crash'), { code: 'ECONNRESET' });
  assert.notEqual((await app.get('/')).pid, pid);
});
