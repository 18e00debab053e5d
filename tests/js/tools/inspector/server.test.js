const assert = require('node:assert/strict');
const { once } = require('node:events');
const inspector = require('node:inspector');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { Client } = require('../../support/debugger.js');
const { runScript } = require('../../support/script.js');

const UPGRADE = 'Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Key: a2V5\r\n';

function open(t) {
  const handle = inspector.open(0);
  t.after(() => handle[Symbol.dispose]());
  const { port, pathname } = new URL(inspector.url());
  const ask = (path, fields) => text(net.connect(port, '127.0.0.1').end(`GET ${path} HTTP/1.1\r\n${fields}\r\n`));
  return { port, pathname, ask };
}

test('the server is on loopback, under a new random path each time', (t) => {
  open(t);
  const first = inspector.url();
  assert.match(first, /^ws:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/);
  inspector.close();
  assert.equal(inspector.url(), undefined);
  assert.ok(!first.endsWith(open(t).pathname));
});

test('a Host that could be rebound learns nothing and gets no session', async (t) => {
  const { ask, pathname } = open(t);
  for (const host of ['localhost', 'LOCALHOST:1', '127.0.0.1:9229', '[::1]:9229', '[::1]']) {
    assert.ok((await ask('/json/list', `Host: ${host}\r\n`)).includes(`"ws://${host}${pathname}"`), host);
    assert.match(await ask(pathname, `Host: ${host}\r\n${UPGRADE}`), /^HTTP\/1.1 101/);
  }
  const hosts = ['example.com', 'localhost.example.com', '127.0.0.1.example.com', '127.1', '9229', '', '::1'];
  for (const host of [
    ...hosts,
    '0.0.0.0:9229',
    '[::]',
    '[::ffff:0:0]',
    'localhost:x',
    'localhost\r\nHost: example.com',
  ]) {
    for (const path of ['/json', '/json/version', pathname])
      assert.match(await ask(path, `Host: ${host}\r\n${UPGRADE}`), /^HTTP\/1.1 400/, host);
  }
  for (const path of ['/', pathname.slice(0, -1), `${pathname}0`])
    assert.match(await ask(path, `Host: localhost\r\n${UPGRADE}`), /^HTTP\/1.1 400/);
});

test('large messages pass both ways, and close() ends the session', async (t) => {
  open(t);
  const client = await Client.connect(t, inspector.url());
  const long = 'é😀'.repeat(300_000);
  assert.equal((await client.call('Runtime.evaluate', { expression: `'${long}'` })).result.value, long);
  await assert.rejects(client.call('NodeTracing.start'), /wasn't found/);
  inspector.close();
  await once(client.socket, 'close');
});

test('--inspect-publish-uid keeps the path from HTTP', () => {
  const script = `fetch('http://127.0.0.1:' + process.debugPort + '/json').then(({ status }) => console.log(status))`;
  assert.equal(runScript(script, { flags: ['--inspect=0', '--inspect-publish-uid=stderr'] }).stdout, '404\n');
});

test('a port that is taken is reported, and the program runs on', (t) => {
  const { port } = open(t);
  const { stdout, stderr } = runScript('console.log("ran")', { flags: [`--inspect-brk=${port}`] });
  assert.deepEqual(
    [stdout, stderr],
    ['ran\n', `Starting inspector on 127.0.0.1:${port} failed: address already in use\n`],
  );
});
