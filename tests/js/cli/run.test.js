const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../support/folder');
const { runGyre } = require('../support/script');

function project(t, scripts, files = {}) {
  const at = makeFolder(t, { 'package.json': `\uFEFF${JSON.stringify({ scripts })}\r\n`, 'src/.keep': '', ...files });
  return { at, run: (...args) => runGyre(['--run', ...args], { cwd: at('src') }) };
}

test("a script runs in its package's folder, with its tools on PATH and without pre and post", (t) => {
  const tool = '#!/bin/sh\necho "$PWD|$NODE_RUN_SCRIPT_NAME|$NODE_RUN_PACKAGE_JSON_PATH"';
  const { at, run } = project(t, { prego: 'echo pre', go: 'tool' }, { 'node_modules/.bin/tool': tool });
  fs.chmodSync(at('node_modules/.bin/tool'), 0o755);
  assert.equal(run('go').stdout, `${at()}|go|${at('package.json')}\n`);
});

test('arguments stay text, however the command ends', (t) => {
  const { at, run } = project(t, { show: 'printf "[%s]" "$1"', comment: 'true #', quote: "echo '" });
  const args = ["it's", '', '$HOME `id` *', '"; touch made; "', "\ntouch made\n'", '--help', '8', '9', '10', 'é'];
  assert.equal(run('show', '--', ...args).stdout, ['', ...args].map((arg) => `[${arg}]`).join(''));
  for (const name of ['comment', 'quote']) run(name, '--', ...args);
  assert.equal(fs.existsSync(at('made')), false);
});

test("the status and signals are the script's own", (t) => {
  const { run } = project(t, { fail: 'exit 7', die: 'kill -TERM $$', pipe: 'yes | head -1' });
  assert.deepEqual([run('fail').status, run('die').signal], [7, 'SIGTERM']);
  assert.deepEqual(run('pipe').output, [null, 'y\n', '']);
});

test('a mistake says what there is to run', (t) => {
  const { at, run } = project(t, { build: 'make', odd: 1 });
  for (const [args, message] of [
    [['biuld'], `Missing script: "biuld" for ${at('package.json')}\n\nAvailable scripts are:\n  build: make`],
    [[], 'Available scripts are:\n  build: make'],
    [['odd'], `Script "odd" is unexpectedly not a string for ${at('package.json')}`],
  ]) {
    const { status, stderr } = run(...args);
    assert.deepEqual([status, stderr], [1, `${process.execPath}: ${message}\n`]);
  }
});
