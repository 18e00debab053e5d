const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');

test('a FileHandle closes only after what is running', async (t) => {
  const file = makeFolder(t)('a');
  const handle = await fs.promises.open(file, 'w');
  await Promise.all([handle.writeFile(['a', Buffer.from('b'), 'c']), handle.close()]);
  assert.equal(fs.readFileSync(file, 'utf8'), 'abc');
  await assert.rejects(handle.stat(), { code: 'EBADF', syscall: 'fstat' });
});

test('readLines takes CRLF', async (t) => {
  const handle = await fs.promises.open(makeFolder(t, { a: 'one\r\ntwo\n' })('a'));
  assert.deepEqual(await Array.fromAsync(handle.readLines()), ['one', 'two']);
});

test('a Dir gives every entry once, and closes', async (t) => {
  const dir = await fs.promises.opendir(makeFolder(t, { a: '', 'b/c': '', d: '' })(), {
    recursive: true,
    bufferSize: 2,
  });
  const entries = await Array.fromAsync(dir, (entry) => entry.name);
  assert.deepEqual(entries.sort(), ['a', 'b', 'c', 'd']);
  assert.throws(() => dir.readSync(), { code: 'ERR_DIR_CLOSED' });
});

test('a disposable folder goes with its contents', (t) => {
  const at = makeFolder(t);
  const folder = fs.mkdtempDisposableSync(at('x'));
  fs.writeFileSync(`${folder.path}/a`, '');
  folder[Symbol.dispose]();
  assert.deepEqual(fs.readdirSync(at()), []);
});

test('streams copy a range and close their files', async (t) => {
  const contents = Buffer.from(Array.from({ length: 200_000 }, (_, i) => i % 251));
  const at = makeFolder(t, { a: contents });
  const streams = [fs.ReadStream(at('a'), { start: 1, end: 150_000 }), fs.WriteStream(at('b'))];
  await Promise.all([pipeline(streams), ...streams.map((stream) => once(stream, 'close'))]);
  assert.deepEqual(fs.readFileSync(at('b')), contents.subarray(1, 150_001));
  assert.deepEqual([streams[0].fd, streams[1].fd, streams[1].bytesWritten], [null, null, 150_000]);
  await assert.rejects(text(fs.createReadStream(at('c'))), { code: 'ENOENT' });
});

test('a WriteStream finishes short writes in place', async (t) => {
  const file = makeFolder(t, { a: '------' })('a');
  const write = (fd, bytes, offset, _length, position, done) => fs.write(fd, bytes, offset, 1, position, done);
  const stream = fs.createWriteStream(file, { flags: 'r+', start: 1, fs: { open: fs.open, close: fs.close, write } });
  stream.write('ab');
  await once(stream.end('cd'), 'close');
  assert.equal(fs.readFileSync(file, 'utf8'), '-abcd-');
});

for (const sync of [false, true]) {
  test(`Utf8Stream keeps order across a reopen, sync: ${sync}`, async (t) => {
    const at = makeFolder(t);
    const log = new fs.Utf8Stream({ dest: at('logs/a'), mkdir: true, minLength: 100, sync });
    const lines = Array.from({ length: 5000 }, (_, i) => `é${i}\n`);
    for (const line of lines) log.write(line);
    await new Promise((resolve) => log.flush(resolve));
    log.reopen(at('logs/b'));
    log.write('last');
    log.end();
    await once(log, 'close');
    assert.equal(fs.readFileSync(at('logs/a'), 'utf8'), lines.join(''));
    assert.equal(fs.readFileSync(at('logs/b'), 'utf8'), 'last');
  });
}
