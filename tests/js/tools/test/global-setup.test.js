const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { runGyre } = require('../../support/script');

const FILES = {
  'setup.mjs': `let timer;
    export async function globalSetup() {
      await new Promise(setImmediate);
      timer = setInterval(() => {}, 1000);
      process.env.READY = 'yes';
      console.log('> up');
    }
    export function globalTeardown() { clearInterval(timer); console.log('> down'); }`,
  'broken.js': 'exports.globalSetup = () => { throw new Error("no database"); };',
  'a.test.js': 'require("node:test")("a", () => console.log(">", process.env.READY));',
};

for (const args of [['--test'], ['--test', '--test-isolation=none'], ['a.test.js']]) {
  test(`a global set-up surrounds the tests of gyre ${args.join(' ')}`, (t) => {
    const cwd = makeFolder(t, FILES)();
    const { status, stdout } = runGyre(['--test-global-setup', 'setup.mjs', ...args], { cwd });
    assert.deepEqual([status, stdout.match(/^> .*/gm)], [0, ['> up', '> yes', '> down']]);

    const broken = runGyre(['--test-global-setup=broken.js', ...args], { cwd });
    assert.deepEqual([broken.status, broken.stdout.match(/^> .*/gm)], [1, null]);
    assert.match(broken.stdout + broken.stderr, /no database/);
  });
}
