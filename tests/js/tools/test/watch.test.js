const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { describe, run, test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { startWatching } = require('../../support/watching');

const testOf = (name) => `require('node:test')(require('./${name}.js'), () => {});`;
const FILES = {
  'a.test.js': testOf('a'),
  'a.js': 'module.exports = "a1";',
  'b.test.js': testOf('b'),
  'b.js': 'module.exports = "b1";',
};

describe('--test --watch', { concurrency: true }, () => {
  for (const [isolation, afterChange, afterNewFile] of [
    ['process', ['b2'], ['a1']],
    ['none', ['a1', 'b2'], ['a1', 'b2', 'a1']],
  ]) {
    test(`with isolation ${isolation}, runs again what a change affects, and new files`, async (t) => {
      const at = makeFolder(t, FILES);
      const { child, exited, until } = startWatching(t, at, ['--test', '--watch', `--test-isolation=${isolation}`]);
      const round = async () => (await until(/^ℹ duration_ms/)).flatMap((line) => /^✔ (\w+)/.exec(line)?.[1] ?? []);
      assert.deepEqual(await round(), ['a1', 'b1']);
      fs.writeFileSync(at('b.js'), 'module.exports = "b2";');
      assert.deepEqual(await round(), afterChange);
      fs.writeFileSync(at('c.test.js'), testOf('a'));
      assert.deepEqual(await round(), afterNewFile);
      child.kill('SIGINT');
      assert.deepEqual(await exited, [0, null]);
    });
  }

  test('a change ends a test that hangs', async (t) => {
    const at = makeFolder(t, {
      'a.test.js': 'console.log("stuck"); for (;;) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0);',
    });
    const { until } = startWatching(t, at, ['--test', '--watch']);
    await until(/^stuck/);
    fs.writeFileSync(at('a.test.js'), '');
    await until(/^ℹ cancelled 1/);
    await until(/^ℹ pass 1/);
  });

  test('a test may rewrite the temporary files that it loads', async (t) => {
    const at = makeFolder(t, {
      'tmp/module.js': '',
      'a.test.js': `const file = require('os').tmpdir() + '/module.js';
        require(file); require('fs').appendFileSync(file, ';'); setTimeout(() => {}, 500);`,
    });
    const { until } = startWatching(t, at, ['--test', '--watch'], { env: { TMPDIR: at('tmp') } });
    assert.ok((await until(/^ℹ duration_ms/)).includes('ℹ pass 1'));
  });

  test('run() watches until its signal is aborted', async (t) => {
    const at = makeFolder(t, FILES);
    const stop = new AbortController();
    const stream = run({ cwd: at(), watch: true, signal: stop.signal }).resume();
    await once(stream, 'test:watch:drained');
    fs.writeFileSync(at('a.js'), 'module.exports = "a2";');
    await once(stream, 'test:watch:restarted');
    assert.equal((await once(stream, 'test:pass'))[0].name, 'a2');
    stop.abort();
    await once(stream, 'end');
  });
});
