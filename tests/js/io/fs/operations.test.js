const assert = require('node:assert/strict');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { promisify } = require('node:util');
const { makeFolder } = require('../../support/folder');

const forms = {
  sync: async (name, ...args) => fs[`${name}Sync`](...args),
  callback: (name, ...args) => promisify(fs[name])(...args),
  promise: (name, ...args) =>
    name === 'glob' ? Array.fromAsync(fs.promises.glob(...args)) : fs.promises[name](...args),
};

for (const [form, call] of Object.entries(forms)) {
  describe(`${form} form`, () => {
    test('writes and reads whole files', async (t) => {
      const file = makeFolder(t)('a');
      await call('writeFile', file, '\ufeffé\r\n', { mode: 0o600 });
      await call('appendFile', pathToFileURL(file), '21', { encoding: 'hex', flush: true });
      assert.equal(await call('readFile', file, 'utf8'), '\ufeffé\r\n!');
      assert.deepEqual(await call('readFile', Buffer.from(file)), Buffer.from('\ufeffé\r\n!'));
      assert.equal(fs.statSync(file).mode & 0o777, 0o600);
      assert.match(await call('readFile', '/proc/self/status', 'latin1'), /^Name:/);
    });

    test('reads into a given buffer', async (t) => {
      const file = makeFolder(t, { a: 'abc' })('a');
      const buffer = Buffer.alloc(4);
      assert.equal((await call('readFile', file, { buffer })).length, 3);
      assert.equal(buffer.toString(), 'abc\0');
      await assert.rejects(call('readFile', file, { buffer: Buffer.alloc(2) }), { code: 'ERR_INVALID_ARG_VALUE' });
    });

    test('errors name their cause', async (t) => {
      const at = makeFolder(t, { huge: '' });
      const message = `ENOENT: no such file or directory, rename '${at('a')}' -> '${at('b')}'`;
      await assert.rejects(call('rename', at('a'), at('b')), {
        message,
        errno: -2,
        code: 'ENOENT',
        syscall: 'rename',
        path: at('a'),
        dest: at('b'),
      });
      await assert.rejects(call('stat', 'a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
      await call('truncate', at('huge'), 2 ** 31);
      await assert.rejects(call('readFile', at('huge')), { code: 'ERR_FS_FILE_TOO_LARGE' });
    });

    test('concurrent stats do not mix', async (t) => {
      const at = makeFolder(t, { a: '1', b: '22' });
      await call('utimes', at('a'), 1, new Date(2500));
      const [a, b] = await Promise.all([call('stat', at('a')), call('stat', at('b'), { bigint: true })]);
      assert.deepEqual([a.size, a.mtime, a.isFile(), b.size], [1, new Date(2500), true, 2n]);
      assert.ok(a instanceof fs.Stats);
      assert.equal(await call('stat', at('c'), { throwIfNoEntry: false }), undefined);
    });

    test('makes and lists trees', async (t) => {
      const at = makeFolder(t, { 'a/f': '' });
      assert.equal(await call('mkdir', at('a/b/c'), { recursive: true }), at('a/b'));
      assert.equal(await call('mkdir', at('a/b/c'), { recursive: true }), undefined);
      await assert.rejects(call('mkdir', at('a/f/g'), { recursive: true }), { code: 'ENOTDIR' });
      assert.deepEqual(await call('readdir', at(), { recursive: true }), ['a', 'a/b', 'a/f', 'a/b/c']);
      const last = (await call('readdir', at(), { recursive: true, withFileTypes: true })).at(-1);
      assert.deepEqual([last.name, last.parentPath, last.isDirectory()], ['c', at('a/b'), true]);
    });

    test('names need not be UTF-8', async (t) => {
      const at = makeFolder(t);
      const file = Buffer.concat([Buffer.from(at('/')), Buffer.of(0xff)]);
      await call('writeFile', file, '');
      assert.deepEqual(await call('readdir', at(), 'buffer'), [Buffer.of(0xff)]);
      assert.deepEqual(await call('realpath', file, 'buffer'), file);
    });

    test('rm does not follow links', async (t) => {
      const at = makeFolder(t, { 'keep/f': 'x', 'a/b/link': { linkTo: '../../keep' } });
      await assert.rejects(call('rm', at('a')), { code: 'ERR_FS_EISDIR' });
      await call('rm', at('a'), { recursive: true });
      await call('rm', at('a'), { force: true });
      assert.deepEqual(fs.readdirSync(at(), { recursive: true }), ['keep', 'keep/f']);
    });

    test('cp copies, filters and refuses', async (t) => {
      const at = makeFolder(t, { 'a/b/f': 'x', 'a/skip': '', 'a/link': { linkTo: 'b/f' }, alias: { linkTo: 'a' } });
      fs.chmodSync(at('a/b'), 0o750);
      await call('cp', at('a'), at('new/all'), { recursive: true });
      assert.equal(fs.readlinkSync(at('new/all/link')), at('a/b/f'));
      assert.equal(fs.statSync(at('new/all/b')).mode & 0o777, 0o750);
      await call('cp', at('a'), at('some'), { recursive: true, filter: (from) => !from.endsWith('skip') });
      assert.deepEqual(fs.readdirSync(at('some'), { recursive: true }), ['b', 'link', 'b/f']);
      await assert.rejects(call('cp', at('a'), at('alias/inner'), { recursive: true }), { code: 'ERR_FS_CP_EINVAL' });
    });

    test('glob', async (t) => {
      const cwd = makeFolder(t, { 'a.js': '', 'b/c.js': '', 'b/d.txt': '', '.e/f.js': '', 'b/up': { linkTo: '..' } })();
      const glob = async (pattern, options) => (await call('glob', pattern, { cwd, ...options })).sort();
      assert.deepEqual(await glob('b/**/*.js'), ['b/c.js']);
      assert.deepEqual(await glob('**/*.js'), ['a.js', 'b/c.js']);
      assert.deepEqual(await glob('**/*.js', { followSymlinks: true }), ['a.js', 'b/c.js']);
      assert.deepEqual(await glob(['*/', 'b/*.{js,txt}'], { exclude: ['**/c.*'] }), ['b', 'b/d.txt']);
      assert.deepEqual(await glob('**/*.js', { exclude: (name) => name === 'b' }), ['a.js']);
    });
  });
}

test('descriptors take ranges and positions', async (t) => {
  const fd = fs.openSync(makeFolder(t)('a'), 'w+');
  assert.equal(fs.writevSync(fd, Array(2000).fill(Buffer.from('ab'))), 4000);
  assert.equal(fs.writeSync(fd, 'é', 1), 2);
  const { bytesRead, buffer } = await promisify(fs.read)(fd, Buffer.alloc(5, '-'), 1, 3, 0n);
  assert.deepEqual([bytesRead, buffer.toString()], [3, '-aé-']);
  assert.throws(() => fs.readSync(fd, buffer, 3, 3), { code: 'ERR_OUT_OF_RANGE' });
  fs.closeSync(fd);
});

test('a recursive listing ends at a circle of links', (t) => {
  const at = makeFolder(t, { self: { linkTo: '.' } });
  assert.deepEqual(fs.readdirSync(at(), { recursive: true }), ['self', 'self/self']);
});

test('a signal stops reads and writes', async (t) => {
  const file = makeFolder(t, { a: 'kept' })('a');
  await assert.rejects(fs.promises.writeFile(file, 'x', { signal: AbortSignal.abort('why') }), {
    name: 'AbortError',
    cause: 'why',
  });
  assert.equal(fs.readFileSync(file, 'utf8'), 'kept');
  const controller = new AbortController();
  const reading = fs.promises.readFile(file, { signal: controller.signal });
  controller.abort();
  await assert.rejects(reading, { name: 'AbortError' });
});

test('a function in the place of an option is not taken for the callback', () => {
  assert.throws(() => fs.read(0, Buffer.alloc(1), 0, 1, assert.fail, assert.fail), { code: 'ERR_INVALID_ARG_TYPE' });
});

test("realpath takes any value as its text, and the system's does not", async (t) => {
  const folder = fs.realpathSync(makeFolder(t)());
  const named = { toString: () => folder };
  assert.equal(fs.realpathSync(named), folder);
  assert.equal(fs.realpathSync(new URL(`file://${folder}`)), folder);
  const error = await new Promise((resolve) => fs.realpath(undefined, resolve));
  assert.equal(error.code, 'ENOENT');
  assert.throws(() => fs.realpathSync.native(named), { code: 'ERR_INVALID_ARG_TYPE' });
  await assert.rejects(fs.promises.realpath(named), { code: 'ERR_INVALID_ARG_TYPE' });
});
