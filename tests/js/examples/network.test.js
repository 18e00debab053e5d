const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { startDnsServer, wire } = require('../support/dns-server');
const { lineReader } = require('../support/lines');
const { startExample } = require('../support/example');

const zone = { 'shop.test': [1, 2].map((last) => ['A', wire.u8(192, 0, 2, last)]) };
const example = (name) => require.resolve(`../../../examples/${name}.js`);

const serve = async (t, name, env) => new URL((await startExample(t, `${name}.js`, { env })).url);

test('dns-lookup prints the addresses, or why there are none', async (t) => {
  const env = { ...process.env, DNS_SERVER: await startDnsServer(t, zone) };
  const run = (name) => promisify(execFile)(process.execPath, [example('dns-lookup'), name], { env });
  assert.equal((await run('shop.test')).stdout, '192.0.2.1\n192.0.2.2\n');
  await assert.rejects(run('nobody.test'), { code: 1, stderr: 'Cannot resolve nobody.test: ENOTFOUND\n' });
});

test('resolve-server sends its first line before the name server has answered', async (t) => {
  const answer = Promise.withResolvers();
  const url = await serve(t, 'resolve-server', { DNS_SERVER: await startDnsServer(t, zone, answer.promise) });
  const [response] = await once(http.get(`${url}shop.test`, { agent: false }), 'response');
  const read = lineReader(response);
  assert.equal(await read(), 'Resolving shop.test');
  answer.resolve();
  assert.deepEqual([await read(), await read(), await read()], ['192.0.2.1', '192.0.2.2', undefined]);
});

test('tcp-chat passes whole, plain lines to the other guests', async (t) => {
  const { hostname, port } = await serve(t, 'tcp-chat');
  const first = net.connect(port, hostname);
  const read = lineReader(first);
  assert.equal(await read(), 'Welcome, guest1');
  const second = net.connect(port, hostname).resume();
  second.write('hel');
  assert.equal(await read(), 'guest2 joined');
  second.end('lo\x1b\r\n');
  assert.deepEqual([await read(), await read()], ['guest2: hello', 'guest2 left']);
  first.end();
});
