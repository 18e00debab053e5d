const assert = require('node:assert/strict');
const { exec, execFile, execFileSync, execSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { openDescriptors } = require('../../support/descriptors.js');
const { runScript } = require('../../support/script');

test('a child gets its folder, environment and input, and gives its status', async () => {
  const command = ['sh', ['-c', 'pwd; echo $A; cat; echo e >&2; exit 3'], { cwd: '/', env: { A: 'é b' } }];
  const child = spawn(...command);
  child.stdin.end('in');
  const seen = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  assert.deepEqual(seen, ['/\né b\nin', 'e\n', [3, null]]);
  const { output, status } = spawnSync(command[0], command[1], { ...command[2], input: 'in', encoding: 'utf8' });
  assert.deepEqual([output, status], [[null, '/\né b\nin', 'e\n'], 3]);
});

test('input and output larger than a pipe do not deadlock', () => {
  const input = Buffer.alloc(4 << 20, 'abc');
  assert.ok(execFileSync('cat', { input, maxBuffer: Infinity }).equals(input));
  assert.equal(spawnSync('true', { input }).error, undefined);
});

test("a program is found on the child's PATH, and needs no #! line", (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre é '));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, 'plain'), 'echo "$1"', { mode: 0o755 });
  fs.writeFileSync(path.join(folder, 'data'), '');
  const options = { env: { PATH: `/missing:${folder}` }, encoding: 'utf8' };
  assert.equal(execFileSync('plain', ['a; b'], options), 'a; b\n');
  assert.equal(spawnSync('data', options).error.code, 'EACCES');
  assert.equal(spawnSync('sh', options).error.code, 'ENOENT');
});

test("a missing program gives 'error' and 'close', and leaks nothing", async () => {
  const before = openDescriptors().length;
  const child = spawn('/missing', ['a']);
  const closed = new Promise((resolve) => child.on('close', resolve));
  const [error] = await once(child, 'error');
  assert.deepEqual(
    { ...error },
    { errno: -2, code: 'ENOENT', syscall: 'spawn /missing', path: '/missing', spawnargs: ['a'] },
  );
  assert.equal(await closed, -2);
  assert.equal(child.kill(), false);
  assert.equal(openDescriptors().length, before);
});

test('descriptors can trade places, and a child gets no others', () => {
  const swapped = runScript(() => {
    require('node:child_process').spawnSync('sh', ['-c', 'echo 1; echo 2 >&2; echo 4 >&4'], {
      stdio: [0, 2, 1, 'ignore', 1],
    });
  });
  assert.deepEqual([swapped.stdout, swapped.stderr], ['2\n4\n', '1\n']);
  const descriptors = () => execSync('ls /proc/$$/fd', { encoding: 'utf8' });
  const before = descriptors();
  const sibling = spawn('cat');
  assert.equal(descriptors(), before);
  sibling.stdin.end();
});

test('a child starts with no signal ignored or blocked', () => {
  const masks = execFileSync('grep', ['-E', '^Sig(Ign|Blk)', '/proc/self/status'], { encoding: 'utf8' });
  assert.deepEqual(masks.match(/\w{7}$/gm), ['0000000', '0000000']);
});

test("one child's output can be another's input", async () => {
  const first = spawn('echo', ['abc']);
  const second = spawn('tr', ['a-z', 'A-Z'], { stdio: [first.stdout] });
  assert.equal(await text(second.stdout), 'ABC\n');
  first.stdout.destroy();
});

test('timeouts, limits and aborts end the child', async () => {
  const timed = spawnSync('sleep', ['60'], { timeout: 5, killSignal: 'SIGKILL' });
  assert.deepEqual([timed.error.code, timed.signal, timed.status], ['ETIMEDOUT', 'SIGKILL', null]);
  assert.equal(spawnSync('yes', { maxBuffer: 10 }).error.code, 'ENOBUFS');
  const run = promisify(execFile);
  await assert.rejects(run('sleep', ['60'], { timeout: 5 }), { killed: true, signal: 'SIGTERM' });
  await assert.rejects(run('yes', { maxBuffer: 4 }), { code: 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', stdout: 'y\ny\n' });
  await assert.rejects(run('sleep', ['60'], { signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('a failed command reports what it printed', async () => {
  const command = 'echo no >&2; exit 2';
  const message = `Command failed: ${command}\nno\n`;
  await assert.rejects(promisify(exec)(command), { code: 2, message, stderr: 'no\n' });
  assert.throws(() => execSync(command, { stdio: 'pipe' }), { status: 2, message });
});

test('bad arguments are refused', () => {
  assert.throws(() => spawn('a', ['\0']), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => spawn('a', { stdio: ['ipc', 'ipc'] }), { code: 'ERR_IPC_ONE_PIPE' });
  assert.throws(() => spawn('true', { stdio: [0, 1, 9999] }), { code: 'EBADF' });
});

test('only the functions that collect output look at maxBuffer', async () => {
  const options = { maxBuffer: [1, 2] };
  assert.equal(await text(spawn('echo', ['a'], options).stdout), 'a\n');
  for (const run of [spawnSync, execFile]) assert.throws(() => run('true', options), { code: 'ERR_INVALID_ARG_TYPE' });
});
