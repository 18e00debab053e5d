const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');

async function namesUntil(watcher, last) {
  const names = new Set();
  for await (const [, name] of on(watcher, 'change')) {
    if (names.add(name).has(last)) return [...names];
  }
}

test('a recursive watch follows new and renamed directories', async (t) => {
  const at = makeFolder(t);
  const watcher = fs.watch(at(), { recursive: true, ignore: '*.log' });
  t.after(() => watcher.close());
  fs.mkdirSync(at('a/b'), { recursive: true });
  fs.writeFileSync(at('a/b/c.log'), '');
  fs.writeFileSync(at('a/b/d'), '');
  assert.deepEqual(await namesUntil(watcher, 'a/b/d'), ['a', 'a/b', 'a/b/d']);

  fs.renameSync(at('a'), at('z'));
  await namesUntil(watcher, 'z/b/d');
  fs.writeFileSync(at('z/b/e'), '');
  assert.deepEqual(await namesUntil(watcher, 'z/b/e'), ['z/b/e']);
});

test('closing one watcher leaves another on the same path', async (t) => {
  const at = makeFolder(t);
  const first = fs.watch(at(), () => first.close());
  const second = fs.watch(at());
  t.after(() => second.close());
  fs.mkdirSync(at('a'));
  fs.mkdirSync(at('b'));
  assert.deepEqual(await namesUntil(second, 'b'), ['a', 'b']);
  assert.throws(() => fs.watch(at('c')), { code: 'ENOENT', syscall: 'watch' });
});

test('promises.watch ends with its signal', async (t) => {
  const at = makeFolder(t);
  const controller = new AbortController();
  const changes = fs.promises.watch(at(), { signal: controller.signal });
  const first = changes.next();
  fs.mkdirSync(at('a'));
  assert.deepEqual({ ...(await first).value }, { eventType: 'rename', filename: 'a' });
  const second = changes.next();
  controller.abort();
  await assert.rejects(second, { name: 'AbortError' });
});

test('watchFile reports a missing file, and then its arrival', async (t) => {
  const at = makeFolder(t, { staged: 'abc' });
  const watcher = fs.watchFile(at('a'), { interval: 1 }, () => {});
  t.after(() => fs.unwatchFile(at('a')));
  assert.equal((await once(watcher, 'change'))[0].ino, 0);
  fs.renameSync(at('staged'), at('a'));
  const [current, previous] = await once(watcher, 'change');
  assert.deepEqual([current.size, previous.size], [3, 0]);
});

test("what changed while the kernel's queue was full is still reported", async (t) => {
  const at = makeFolder(t, { 'noisy/a': '', 'noisy/b': '', 'tree/old/file': '', 'flat/file': '', single: '' });
  const [noisy, tree, flat, single] = ['noisy', 'tree', 'flat', 'single'].map((name) => {
    const watcher = fs.watch(at(name), { recursive: name === 'tree' });
    t.after(() => watcher.close());
    return watcher;
  });
  const logs = ['a', 'b'].map((name) => fs.openSync(at('noisy', name), 'w'));
  const limit = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  for (let i = 0; i <= limit; i++) fs.writeSync(logs[i % 2], 'x');
  for (const fd of logs) fs.closeSync(fd);
  fs.renameSync(at('tree/old'), at('tree/new'));
  for (const name of ['tree/new/file', 'flat/file', 'single']) fs.writeFileSync(at(name), 'changed');
  noisy.close();
  await Promise.all([namesUntil(tree, 'new/file'), namesUntil(flat, 'file'), namesUntil(single, 'single')]);

  fs.writeFileSync(at('tree/new/later'), '');
  assert.deepEqual(await namesUntil(tree, 'new/later'), ['new/later']);
});

test('a recursive watch follows a new link to a file, and that file through a save by rename', async (t) => {
  const [at, outside] = [makeFolder(t), makeFolder(t, { target: '', next: '' })];
  const watcher = fs.watch(at(), { recursive: true });
  t.after(() => watcher.close());
  const changes = [
    () => fs.symlinkSync(outside('target'), at('link')),
    () => fs.renameSync(outside('next'), outside('target')),
    () => fs.appendFileSync(outside('target'), 'more'),
  ];
  for (const [index, change] of changes.entries()) {
    change();
    fs.mkdirSync(at(`mark${index}`));
    assert.deepEqual(await namesUntil(watcher, `mark${index}`), ['link', `mark${index}`]);
  }
});
