const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const { makeFolder } = require('../support/folder');
const { lineReader } = require('../support/lines');

test('port-handover keeps its port while servers come and go', async (t) => {
  const socketPath = makeFolder(t)('port.sock');
  async function start(name) {
    const script = require.resolve(`../../../examples/port-handover/${name}.js`);
    const child = spawn(process.execPath, [script, socketPath], { env: { ...process.env, PORT: '0' } });
    t.after(() => child.kill());
    return [child, await lineReader(child.stdout)()];
  }
  const [, holding] = await start('parent');
  async function get() {
    const [response] = await once(http.get(holding.replace('Holding ', ''), { agent: false }), 'response');
    return (await response.toArray()).join('');
  }

  const [first, serving] = await start('server');
  assert.equal(serving, 'Serving as server 1');
  assert.equal(await get(), 'Hello from server 1\n');
  first.kill();
  assert.deepEqual(await once(first, 'exit'), [0, null]);

  const madeWithNoServer = get();
  await start('server');
  assert.equal(await madeWithNoServer, 'Hello from server 2\n');
});
