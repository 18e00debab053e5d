const assert = require('node:assert/strict');
const { once } = require('node:events');
const http2 = require('node:http2');
const https = require('node:https');
const { json } = require('node:stream/consumers');
const { test } = require('node:test');
const { issue } = require('../../support/certificates.js');
const { App, until } = require('../../support/serving.js');

test('a drain waits for a request over TLS, and closes the idle connections', async (t) => {
  const { key, cert, ca } = issue();
  const app = await App.start(t, ['--loops=2'], { PROTOCOL: 'https', KEY: key, CERT: cert });
  Object.assign(app.target, { ca, servername: 'localhost' });
  const connections = await app.connectMany(6);
  const slow = connections[0]('/wait/5?until=end');
  await app.said('waiting');
  app.child.kill('SIGTERM');
  await until(async () => (await app.total('connections')) === 1);
  app.write('end');
  assert.equal((await slow).number, 5);
  assert.deepEqual(await app.ended, [0, null]);
});

test("loops resume each other's TLS sessions", async (t) => {
  const { key, cert, ca } = issue();
  const app = await App.start(t, ['--loops=2'], { PROTOCOL: 'https', KEY: key, CERT: cert });
  const agent = new https.Agent({ ca, servername: 'localhost' });
  t.after(() => agent.destroy());
  const visit = async () => {
    const [response] = await once(https.get({ ...app.target, agent }), 'response');
    return { resumed: response.socket.isSessionReused(), ...(await json(response)) };
  };
  const first = await visit();
  const others = await until(async () => {
    const found = (await Promise.all(Array.from({ length: 6 }, visit))).filter(({ pid }) => pid !== first.pid);
    return found.length > 0 && found;
  });
  assert.deepEqual(new Set(others.map(({ resumed }) => resumed)), new Set([true]));
});

test('a drain tells an HTTP/2 session to go away, and finishes its streams', async (t) => {
  const app = await App.start(t, ['--loops=2'], { PROTOCOL: 'http2' });
  const session = http2.connect(`http://127.0.0.1:${app.target.port}`);
  t.after(() => session.destroy());
  const slow = json(session.request({ ':path': '/wait/5?until=go' }));
  await app.said('waiting');
  app.child.kill('SIGTERM');
  await once(session, 'goaway');
  app.write('go');
  assert.equal((await slow).number, 5);
  assert.deepEqual(await app.ended, [0, null]);
});
