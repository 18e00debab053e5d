// nock 15's delays, failures and refusals, a proxy's tunnel, and other protocols that pass through its interceptor.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import axios from 'axios';
import got from 'got';
import { HttpsProxyAgent } from 'https-proxy-agent';
import nock from 'nock';
import { WebSocket, WebSocketServer } from 'ws';

const host = '127.0.0.1';
const pem = execSync(
  'openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=localhost 2>/dev/null',
  { encoding: 'utf8' },
);
tls.setDefaultCACertificates([pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'))]);
const identity = { key: pem, cert: pem };
async function portOf(server) {
  await once(server.listen(0, host), 'listening');
  return server.address().port;
}
const get = async (url, options = {}) => text((await once(https.get(url, options), 'response'))[0]);
const real = https.createServer(identity, (_req, res) => res.end('real'));
const base = `https://localhost:${await portOf(real)}`;

const checks = {
  async clients() {
    nock(base).post('/', { a: 1 }).twice().reply(201, { b: 2 });
    assert.deepEqual((await axios.post(base, { a: 1 })).data, { b: 2 });
    assert.deepEqual(await got.post(base, { json: { a: 1 } }).json(), { b: 2 });
  },
  async failures() {
    nock(base)
      .get('/')
      .replyWithError(Object.assign(new Error('made up'), { code: 'EMADEUP' }));
    await assert.rejects(get(base), { code: 'EMADEUP' });
    nock(base).get('/').delay(2000).reply(200);
    await assert.rejects(get(base, { signal: AbortSignal.timeout(50) }));
    nock.abortPendingRequests();
  },
  async unmocked() {
    nock(base, { allowUnmocked: true }).get('/mock').reply(200, 'mock');
    assert.deepEqual([await get(base), await get(`${base}/mock`), await get(base)], ['real', 'mock', 'real']);
  },
  async tunnel() {
    const proxy = http.createServer().on('connect', (_req, client) => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(client, net.connect(real.address().port, host), client, () => {});
    });
    const agent = new HttpsProxyAgent(`http://${host}:${await portOf(proxy)}`);
    assert.equal(await get(base, { agent }), 'real');
    nock(base).get('/').reply(200, 'mock');
    assert.equal(await get(base, { agent }), 'mock');
  },
  async echo() {
    for (const module of [net, tls]) {
      const port = await portOf(
        module.createServer({ ...identity, allowHalfOpen: true }, (socket) => socket.pipe(socket)),
      );
      const socket = module.connect({ port, host, servername: 'localhost' });
      let closes = 0;
      const closed = once(
        socket.on('close', () => closes++),
        'close',
      );
      let left = 1 << 22;
      socket.write(Buffer.alloc(left));
      socket.on('data', ({ length }) => {
        left -= length;
        if (left === 0) socket.end();
      });
      await closed;
      await new Promise((resolve) => setTimeout(resolve, 20));
      assert.deepEqual({ left, closes }, { left: 0, closes: 1 });
    }
  },
  async greeting() {
    const port = await portOf(net.createServer((socket) => socket.end('hello')));
    assert.equal(await text(net.connect(port, host)), 'hello');
  },
  async refused() {
    const server = net.createServer();
    const port = await portOf(server);
    server.close();
    await assert.rejects(once(http.get({ host, port }), 'response'), { code: 'ECONNREFUSED' });
  },
  async untrusted() {
    await assert.rejects(get(base.replace('localhost', host)), { code: 'ERR_TLS_CERT_ALTNAME_INVALID' });
  },
  async webSocket() {
    new WebSocketServer({ server: real }).on('connection', (peer) => peer.on('message', (data) => peer.send(data)));
    const socket = new WebSocket(base.replace('https', 'wss'));
    await once(socket, 'open');
    socket.send('ping');
    assert.equal(`${await once(socket, 'message').then(([data]) => data)}`, 'ping');
  },
};
for (const check of Object.values(checks)) {
  nock.cleanAll();
  await check();
}
console.log('ok nock-paths');
process.exit();
