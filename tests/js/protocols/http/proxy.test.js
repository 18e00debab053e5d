const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const { pipeline } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { issue } = require('../../support/certificates.js');
const { fetchFrom, serve } = require('../../support/http.js');

/** Answers plain requests itself, with what it was sent, and tunnels for those with a password. */
async function serveProxy(t) {
  const proxy = await serve(t, ({ url, headers }, response) =>
    response.end(`${url} ${headers['proxy-authorization']}`),
  );
  proxy.tunnels = [];
  proxy.on('connect', ({ url, headers }, client) => {
    if (!headers['proxy-authorization']) return client.end('HTTP/1.1 407 Who are you\r\n\r\n');
    proxy.tunnels.push(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, net.connect(url.split(':')[1], '127.0.0.1'), client, () => {});
  });
  return Object.assign(proxy, { url: (user = '') => `http://${user}127.0.0.1:${proxy.target.port}` });
}

test('a plain request goes to the proxy with its whole URL, unless NO_PROXY names its host', async (t) => {
  const [proxy, origin] = [await serveProxy(t), await serve(t, (_request, response) => response.end('direct'))];
  const ask = async (NO_PROXY) => {
    const agent = new http.Agent({ proxyEnv: { HTTP_PROXY: proxy.url('a:b%40@'), NO_PROXY } });
    return (await fetchFrom(origin, { agent, path: '/p' })).body;
  };
  assert.equal(await ask('localhost,127.0.0.1:1'), `http://127.0.0.1:${origin.target.port}/p Basic ${btoa('a:b@')}`);
  for (const list of ['*', 'x, 127.0.0.1', '127.0.0.0-127.0.0.9']) assert.equal(await ask(list), 'direct');
});

test('a secure request is tunnelled, and its certificate is still checked', async (t) => {
  const { key, cert, ca } = issue({ altNames: ['127.0.0.1'] });
  const origin = https.createServer({ key, cert }, ({ headers }, response) =>
    response.end(`${headers['proxy-authorization']}`),
  );
  await once(origin.listen(0, '127.0.0.1'), 'listening');
  t.after(() => origin.close());
  const proxy = await serveProxy(t);
  const target = `127.0.0.1:${origin.address().port}`;
  const ask = async (user, options) => {
    const agent = new https.Agent({ proxyEnv: { https_proxy: proxy.url(user) } });
    return text((await once(https.get(`https://${target}`, { agent, ...options }), 'response'))[0]);
  };
  assert.equal(await ask('a:b@', { ca }), 'undefined');
  assert.deepEqual(proxy.tunnels, [target]);
  await assert.rejects(ask('a:b@', {}), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
  await assert.rejects(ask('', { ca }), { code: 'ERR_PROXY_TUNNEL', statusCode: 407 });
});

test('setGlobalProxyFromEnv() covers the global agent and fetch, until it is undone', async (t) => {
  const [proxy, origin] = [await serveProxy(t), await serve(t, (_request, response) => response.end('direct'))];
  const restore = http.setGlobalProxyFromEnv({ HTTP_PROXY: proxy.url('a:b@') });
  assert.match((await fetchFrom(origin)).body, /^http:/);
  const fetched = await (
    await fetch(`http://127.0.0.1:${origin.target.port}/`, { headers: { connection: 'close' } })
  ).text();
  assert(fetched.startsWith('http:') || proxy.tunnels.length === 1);
  restore();
  assert.equal((await fetchFrom(origin)).body, 'direct');
});

test('a bad proxy URL is refused without being shown', () => {
  const error = { code: 'ERR_PROXY_INVALID_CONFIG', message: 'Invalid proxy URL in HTTP_PROXY' };
  assert.throws(() => new http.Agent({ proxyEnv: { HTTP_PROXY: 'socks://user:secret@127.0.0.1' } }), error);
});

test("a tunnel's failure quotes the proxy's answer, and never the password", async (t) => {
  const answers = {
    'HTTP/1.1 403 No\r\n\r\n': /: HTTP\/1.1 403 No$/,
    'SSH-2.0\r\n': /: SSH-2.0$/,
    '': /ended unexpectedly/,
  };
  for (const [answer, message] of Object.entries(answers)) {
    const proxy = await serve(t, () => {});
    proxy.on('connect', (_request, client) => client.end(answer));
    const agent = new https.Agent({ proxyEnv: { HTTPS_PROXY: `http://a:secret@127.0.0.1:${proxy.target.port}` } });
    const [error] = await once(https.get({ ...proxy.target, agent }), 'error');
    assert.equal(error.code, 'ERR_PROXY_TUNNEL');
    assert.match(error.message, message);
    assert.doesNotMatch(error.stack, /secret/);
  }
});
