const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { runScript } = require('../../support/script');

test('items are properties too, and have a quota', () => {
  sessionStorage.a = 1;
  sessionStorage.setItem('key', 'hidden');
  assert.deepEqual([{ ...sessionStorage }, sessionStorage.getItem('key')], [{ a: '1' }, 'hidden']);
  assert.throws(() => sessionStorage.setItem('a', 'x'.repeat(6e6)), { name: 'QuotaExceededError' });
  delete sessionStorage.a;
  assert.deepEqual([sessionStorage.length, sessionStorage.key(0), sessionStorage.getItem('a')], [1, 'key', null]);
});

test('localStorage lasts in its file, and needs one', (t) => {
  const flags = [`--localstorage-file=${makeFolder(t)('items')}`];
  const run = (script) => runScript(script, { flags }).stdout;
  run(() => Object.assign(localStorage, { '\ud800': 'é', big: 'x'.repeat(3e6) }));
  const second = () => {
    localStorage.big = 'y'.repeat(4e6);
    try {
      localStorage.more = localStorage.big;
    } catch ({ name }) {
      console.log(name, localStorage['\ud800'], localStorage.length);
    }
  };
  assert.equal(run(second), 'QuotaExceededError é 2\n');
  const { stdout, stderr } = runScript('console.log(typeof localStorage)');
  assert.match(stdout + stderr, /^undefined\n.*--localstorage-file/);
});
