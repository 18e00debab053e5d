const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { spawnSync } = require('node:child_process');
const { test } = require('node:test');
const { runScript } = require('../../support/script');

test("each ending has its status, and 'exit' hears of it", () => {
  for (const [source, status, heard] of [
    ['process.exitCode = "6"', 6, '6\n'],
    ['process.exit(258); console.log("late")', 2, '258\n'],
    ['try { process.exit(3) } finally { console.log("late") }', 3, '3\n'],
    ['setTimeout(() => { throw 1 })', 1, '1\n'],
    ['Promise.reject(new Error())', 1, '1\n'],
    ['process.on("uncaughtException", () => {}); throw 1', 0, '0\n'],
    ['process.on("uncaughtException", () => { throw 2 }); throw 1', 7, ''],
    ['process.on("exit", () => { process.exitCode = 9 })', 9, '0\n'],
    ['process.once("beforeExit", () => setTimeout(() => { process.exitCode = 4 }))', 4, '4\n'],
  ]) {
    const child = runScript(`process.on('exit', (code) => console.log(code)); ${source}`);
    assert.deepEqual([source, child.status, child.stdout], [source, status, heard]);
  }
});

test("an uncaught error shows the user's line, even if the library made it", (t) => {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'gyre (é) ')));
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'app.js');
  for (const [line, carets, heading] of [
    ['  throw new Error("mine");', '  ^', 'Error: mine'],
    ['  process.chdir(4);', '          ^', 'TypeError [ERR_INVALID_ARG_TYPE]'],
  ]) {
    fs.writeFileSync(file, `// first\r\n${line}\r\n`);
    const { stderr } = spawnSync(process.execPath, [file], { encoding: 'utf8' });
    assert.ok(stderr.startsWith(`${file}:2\n${line}\n${carets}\n\n${heading}`), stderr);
  }
});

test('--unhandled-rejections chooses between dying, warning and silence', () => {
  for (const [mode, status, warns] of [
    ['throw', 1, false],
    ['strict', 1, false],
    ['warn', 0, true],
    ['warn-with-error-code', 1, true],
    ['none', 0, false],
  ]) {
    const child = runScript('Promise.reject(42)', { flags: [`--unhandled-rejections=${mode}`] });
    assert.deepEqual([mode, child.status, child.stderr.includes('RejectionWarning: 42')], [mode, status, warns]);
  }
});

test('the monitor sees an error first, and a capture callback takes it from the listeners', () => {
  const child = runScript(() => {
    process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', error.message, origin));
    process.on('uncaughtException', () => console.log('listener'));
    process.setUncaughtExceptionCaptureCallback((error) => console.log('capture', error.message));
    Promise.reject(new Error('x'));
  });
  assert.equal(child.stdout, 'monitor x unhandledRejection\ncapture x\n');
});

test('warnings are printed unless a flag says otherwise', () => {
  const script = 'process.emitWarning("old", { type: "DeprecationWarning", code: "D1", detail: "more" })';
  assert.match(runScript(script).stderr, /^\(node:\d+\) \[D1\] DeprecationWarning: old\nmore\n/);
  for (const flag of ['--no-warnings', '--no-deprecation', '--disable-warning=D1']) {
    assert.equal(runScript(script, { flags: [flag] }).stderr, '', flag);
  }
  assert.equal(runScript(script, { flags: ['--throw-deprecation'] }).status, 1);
});

test('no microtask runs after one has crashed the program', () => {
  const { status, stdout } = runScript(() => {
    queueMicrotask(() => JSON.parse(''));
    queueMicrotask(() => console.log('late'));
  });
  assert.deepEqual([status, stdout], [1, '']);
});
