const assert = require('node:assert/strict');
const { once } = require('node:events');
const { DatabaseSync } = require('node:sqlite');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { makeFolder } = require('../../support/folder');
const { runScript, startScript } = require('../../support/script');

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
  assert.equal(stdout + stderr, 'undefined\n');
});

test('key() and console.log() follow the items as they change', (t) => {
  const script = () => {
    for (const storage of [localStorage, sessionStorage]) {
      const show = () => console.log([0, 1, 2].map((index) => storage.key(index)).join());
      storage.a = 1;
      show();
      storage.b = 2;
      show();
      delete storage.a;
      show();
      console.log(storage);
      storage.clear();
      show();
    }
  };
  const { stdout } = runScript(script, { flags: [`--localstorage-file=${makeFolder(t)('items')}`] });
  assert.equal(stdout, "a,,\na,b,\nb,,\nStorage { b: '2' }\n,,\n".repeat(2));
});

test('localStorage waits for another process that is setting its file up', async (t) => {
  const file = makeFolder(t)('items');
  const other = new DatabaseSync(file);
  other.exec('BEGIN IMMEDIATE');
  const child = startScript("console.log('opening'); localStorage.a = 1", { flags: [`--localstorage-file=${file}`] });
  const exited = once(child, 'exit');
  await once(child.stdout, 'data');
  await sleep(100);
  other.close();
  assert.deepEqual(await exited, [0, null]);
});
