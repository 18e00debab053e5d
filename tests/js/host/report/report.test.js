const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { runScript } = require('../../support/script');

test('a full heap leaves a report with the figures of that moment', (t) => {
  const at = makeFolder(t);
  const fill = () => {
    for (const kept = []; ; ) kept.push(new Array(100_000).fill(1));
  };
  const flags = ['--max-old-space-size=32', '--report-on-fatalerror', `--report-dir=${at()}`];
  const { signal, stderr } = runScript(fill, { flags });
  assert.equal(signal, 'SIGABRT');
  assert.match(stderr, /FATAL ERROR.*JavaScript heap out of memory/);
  const [name] = fs.readdirSync(at());
  const text = fs.readFileSync(at(name), 'utf8');
  const { header, javascriptHeap, nativeStack } = JSON.parse(text);
  assert.deepEqual([header.trigger, header.filename], ['OOMError', name]);
  assert.ok(javascriptHeap.usedMemory > 20e6 && nativeStack.length > 0);
  assert.doesNotMatch(text, /\\u0000/);
});

test('a report lists the limits and what is listening', async (t) => {
  const server = net.createServer().listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  const { libuv, userLimits } = process.report.getReport();
  assert.ok(libuv.some(({ type, localEndpoint }) => type === 'tcp' && localEndpoint.port === server.address().port));
  assert.ok(userLimits.open_files.soft > 0);
});
