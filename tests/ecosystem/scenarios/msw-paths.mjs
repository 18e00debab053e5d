// msw 3 over TLS and without it: mocks, uploads, errors, requests that it lets through, and reused connections.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import * as msw from 'msw';
import { setupServer } from 'msw/node';

const pem = execSync(
  'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost 2>/dev/null',
  { encoding: 'utf8' },
);
tls.setDefaultCACertificates([pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'))]);
const answer = async (req, res) => res.end(`real ${(await text(req)).length}`);
const LARGE = 'x'.repeat(8 << 20);

const mocks = setupServer(
  msw.http.post('*/mock', async ({ request }) => msw.HttpResponse.text(`mock ${(await request.text()).length}`)),
  msw.http.post('*/large', () => msw.HttpResponse.text(LARGE)),
  msw.http.post('*/error', () => msw.HttpResponse.error()),
  msw.http.post('*/real', () => msw.passthrough()),
);

for (const [name, client] of Object.entries({ http, https })) {
  const real = client.createServer({ key: pem, cert: pem }, answer).listen(0, '127.0.0.1');
  await once(real, 'listening');
  const base = `${name}://localhost:${real.address().port}`;
  const byFetch = async (path, body) => (await fetch(base + path, { method: 'POST', body })).text();
  const byRequest = async (path, body) => {
    const [response] = await once(client.request(base + path, { method: 'POST' }).end(body), 'response');
    assert.match(response.socket.remoteAddress, /127\.0\.0\.1|::1/);
    return text(response);
  };
  mocks.listen();
  for (const post of [byRequest, byFetch]) {
    for (const body of ['', 'é', LARGE, 'ab']) {
      for (const kind of ['mock', 'real', 'real'])
        assert.equal(await post(`/${kind}`, body), `${kind} ${body.length}`, `${name} ${post.name}`);
    }
    assert.equal((await post('/large', '')).length, LARGE.length);
    await assert.rejects(post('/error', ''));
  }
  mocks.close();
  real.close();
  real.closeAllConnections();
}
console.log('ok msw-paths');
