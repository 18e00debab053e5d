// A write that does not fit is an error, however it was made. /dev/full takes nothing; under RLIMIT_FSIZE a write
// takes a part first, as it does on a disk that fills.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../support/folder.js');
const { runLimited } = require('../support/limits.js');

async function tryEveryWriter(path) {
  const { once } = require('node:events');
  const fs = require('node:fs');
  const { finished, pipeline } = require('node:stream/promises');
  const { promisify } = require('node:util');
  const data = Buffer.alloc(100_000, 'x');
  const corked = () => {
    const stream = fs.createWriteStream(path);
    stream.cork();
    for (const part of [data, data]) stream.write(part);
    return stream.end();
  };
  const byHandle = (use) => async () => {
    const handle = await fs.promises.open(path, 'w');
    await use(handle).finally(() => handle.close());
  };
  const writers = {
    writeFileSync: () => fs.writeFileSync(path, data),
    'writeFileSync of text': () => fs.writeFileSync(path, `${data}`),
    appendFileSync: () => fs.appendFileSync(path, data),
    writeFile: () => promisify(fs.writeFile)(path, data),
    'promises.writeFile': () => fs.promises.writeFile(path, data),
    'promises.writeFile of parts': () => fs.promises.writeFile(path, [data, data]),
    'promises.appendFile': () => fs.promises.appendFile(path, `${data}`),
    'FileHandle.writeFile': byHandle((handle) => handle.writeFile(data)),
    'write stream': () => finished(fs.createWriteStream(path).end(data)),
    'corked write stream': () => finished(corked()),
    pipeline: () => pipeline(fs.createReadStream('source'), fs.createWriteStream(path)),
    Utf8Stream: () => {
      const stream = new fs.Utf8Stream({ dest: path });
      stream.write(`${data}`);
      stream.end();
      return once(stream, 'finish');
    },
    writeHeapSnapshot: () => require('node:v8').writeHeapSnapshot(path),
    // A copy that fails removes its target, so that is never the device.
    ...(path === 'file' && {
      copyFile: () => fs.promises.copyFile('source', path),
      cp: () => fs.cpSync('source', path),
    }),
  };
  const codes = {};
  for (const [name, write] of Object.entries(writers)) {
    fs.rmSync('file', { force: true });
    try {
      await write();
      codes[name] = 'no error';
    } catch (error) {
      codes[name] = error.code;
    }
  }
  console.log(JSON.stringify(codes));
}

for (const [path, code] of [
  ['/dev/full', 'ENOSPC'],
  ['file', 'EFBIG'],
]) {
  test(`every way to write a file reports ${code}`, (t) => {
    const at = makeFolder(t, { source: 'x'.repeat(100_000) });
    const child = runLimited('fsize=10000', ['-e', `(${tryEveryWriter})('${path}')`], { cwd: at() });
    assert.equal(child.stderr, '');
    const codes = Object.entries(JSON.parse(child.stdout));
    assert.deepEqual(
      codes,
      codes.map(([name]) => [name, code]),
    );
  });

  test(`standard output reports ${code}, and the console goes on`, (t) => {
    function run(script) {
      const output = fs.openSync(path === 'file' ? makeFolder(t)(path) : path, 'w');
      t.after(() => fs.closeSync(output));
      return runLimited('fsize=10000', ['-e', script], { stdio: ['ignore', output, 'pipe'] });
    }
    const heard = run(`process.stdout.on('error', (error) => console.error('event', error.code))
      .write('x'.repeat(20000), (error) => console.error('callback', error?.code))`);
    assert.deepEqual([heard.stderr, heard.status], [`callback ${code}\nevent ${code}\n`, 0]);
    const unheard = run('process.stdout.write("x".repeat(20000))');
    assert.deepEqual([unheard.stderr.includes(code), unheard.status], [true, 1]);
    const logged = run('console.log("x".repeat(20000)); setTimeout(() => console.error("alive"), 1)');
    assert.deepEqual([logged.stderr, logged.status], ['alive\n', 0]);
  });
}

test('a compile cache that cannot be written leaves no part of an entry, and the program runs', (t) => {
  const at = makeFolder(t, { 'main.js': `console.log("${'x'.repeat(5000)}".length)` });
  const stored = () => fs.readdirSync(at('home/.cache/gyre/compile-cache')).filter((name) => /^\w{64}/.test(name));
  for (const [limit, entries] of [
    [100, 0],
    ['unlimited', 1],
  ]) {
    const child = runLimited(`fsize=${limit}`, [at('main.js')], { env: { PATH: process.env.PATH, HOME: at('home') } });
    assert.deepEqual([child.stdout, child.stderr, child.status], ['5000\n', '', 0]);
    assert.equal(stored().length, entries);
  }
});
