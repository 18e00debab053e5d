// https-proxy-agent through CONNECT, global-agent, and http-proxy with a WebSocket. Needs openssl.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import httpProxy from 'http-proxy';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { WebSocketServer } from 'ws';

const pem = execSync(
  'openssl req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=localhost -addext subjectAltName=DNS:localhost',
  { stdio: 'pipe' },
);
async function listen(server) {
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return server.address().port;
}
const origin = https.createServer({ key: pem, cert: pem }, (_req, res) => res.end('origin')),
  port = await listen(origin);
new WebSocketServer({ server: origin }).on('connection', (ws) => ws.send('hello'));
let tunnels = 0;
const proxyPort = await listen(
  http.createServer().on('connect', (_req, socket) => {
    tunnels++;
    const up = net.connect(port, '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      up.pipe(socket).pipe(up);
    });
    up.on('error', () => {});
    socket.on('error', () => {});
  }),
);
const get = (options) =>
  new Promise((r, j) =>
    https
      .get(`https://localhost:${port}`, { ca: pem, ...options }, async (m) => r((await m.toArray()).join('')))
      .on('error', j),
  );
assert.equal(await get({ agent: new HttpsProxyAgent(`http://127.0.0.1:${proxyPort}`) }), 'origin');
const reverse = httpProxy.createProxyServer({ target: `https://127.0.0.1:${port}`, secure: false });
const front = await listen(
  http.createServer((q, s) => reverse.web(q, s)).on('upgrade', (q, s, h) => reverse.ws(q, s, h)),
);
assert.equal(await (await fetch(`http://127.0.0.1:${front}`)).text(), 'origin');
const ws = new WebSocket(`ws://127.0.0.1:${front}`);
assert.equal((await once(ws, 'message'))[0].data, 'hello');
ws.close();
process.env.GLOBAL_AGENT_HTTP_PROXY = `http://127.0.0.1:${proxyPort}`;
(await import('global-agent')).bootstrap();
assert.equal(await get(), 'origin');
assert.equal(tunnels, 2);
setImmediate(() => process.exit());
console.log('ok proxies');
