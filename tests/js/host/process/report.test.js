const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { runScript } = require('../../support/script');

test('an uncaught error leaves a report that only its owner can read', (t) => {
  const at = makeFolder(t);
  const flags = ['--report-uncaught-exception', '--report-dir', at()];
  const { status, pid } = runScript('fs.readFileSync("/no/file")', { flags, env: { SECRET: 'x' } });
  const [name, ...others] = fs.readdirSync(at());
  assert.deepEqual([status, others, fs.statSync(at(name)).mode & 0o777], [1, [], 0o600]);
  assert.match(name, new RegExp(`^report\\.\\d{8}\\.\\d{6}\\.${pid}\\.0\\.001\\.json$`));
  const { header, javascriptStack, javascriptHeap, environmentVariables } = require(at(name));
  assert.deepEqual([header.trigger, javascriptStack.errorProperties.code], ['Exception', 'ENOENT']);
  assert.ok(javascriptHeap.usedMemory > 0 && javascriptHeap.usedMemory < javascriptHeap.memoryLimit);
  assert.deepEqual(environmentVariables, { SECRET: 'x' });
});

test('a signal writes a report, and the program goes on', () => {
  const flags = ['--report-on-signal', '--report-signal=SIGHUP', '--report-filename=stdout', '--report-compact'];
  const script = () => {
    const timer = setInterval(() => {}, 1000);
    process.report.excludeEnv = true;
    process.on('SIGHUP', () => clearInterval(timer)).kill(process.pid, 'SIGHUP');
  };
  const { status, stdout } = runScript(script, { flags });
  const { header, environmentVariables } = JSON.parse(stdout);
  assert.deepEqual(
    [status, stdout.split('\n').length, header.event, environmentVariables],
    [0, 2, 'SIGHUP', undefined],
  );
});

test('writeReport() returns the name, or nothing if it cannot write', (t) => {
  const at = makeFolder(t);
  const script = 'console.log(["a.json", "no/a.json"].map((name) => process.report.writeReport(name, Error("why"))))';
  const { stdout, stderr } = runScript(script, { cwd: at() });
  assert.equal(stdout, "[ 'a.json', '' ]\n");
  assert.match(stderr, /Failed to write Node.js report file: ENOENT/);
  assert.equal(require(at('a.json')).javascriptStack.message, 'Error: why');
});
