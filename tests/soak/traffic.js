// The kinds of traffic, and how many of each start in a second. Each checks its own answer.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { buffer } = require('node:stream/consumers');
const tls = require('node:tls');
const zlib = require('node:zlib');
const WebSocket = require('ws');

const host = '127.0.0.1';
const ignore = () => {};
const same = (got, sent) => assert.ok(got.equals(sent), `${got.length} bytes came, and not the ${sent.length} due`);

/** `large` is what the server has in its file. */
function makeTraffic({ ports, ca, large, random }) {
  const plain = { host, port: ports.plain, agent: new http.Agent({ keepAlive: true }) };
  const secure = { host, port: ports.secure, ca, agent: new https.Agent({ keepAlive: true }) };
  const fresh = (target) => ({ ...target, agent: false });
  const openSession = () => http2.connect(`https://${host}:${ports.http2}`, { ca });
  const openSocket = (perMessageDeflate) => new WebSocket(`ws://${host}:${ports.plain}`, { perMessageDeflate });
  // These last the whole run, to show what grows within one connection.
  const session = openSession();
  const socket = openSocket(false);
  const awaited = [];
  socket.on('message', (message) => awaited.shift()(message));
  let serial = 0;

  function someBytes(most) {
    const start = random(large.length - most);
    return large.subarray(start, start + 1 + random(most));
  }

  function request(target, path, method, headers) {
    return (target.ca ? https : http).request({ ...target, path, method, headers });
  }

  async function ask(target, path, body, headers) {
    const [response] = await once(request(target, path, body ? 'POST' : 'GET', headers).end(body), 'response');
    assert.equal(response.statusCode, 200);
    return buffer(response);
  }

  async function json(target) {
    const body = Buffer.from(JSON.stringify({ serial: ++serial, text: 'é'.repeat(random(200)) }));
    same(await ask(target, '/json', body, { 'content-type': 'application/json' }), body);
  }

  async function echo(path, most, decode = (bytes) => bytes) {
    const body = someBytes(most);
    same(decode(await ask(plain, path, body)), body);
  }

  async function echoHttp2(on, most) {
    const body = someBytes(most);
    same(await buffer(on.request({ ':method': 'POST' }).end(body)), body);
  }

  async function abortDownload(target) {
    const [response] = await once(request(fresh(target), '/file').end(), 'response');
    response.on('error', ignore).destroy();
  }

  async function abortRaw(connection, bytes, end) {
    await new Promise((resolve) => connection.on('error', ignore).write(bytes, resolve));
    connection[end]();
  }

  const partOfUpload = (path) => `POST ${path} HTTP/1.1\r\nHost: h\r\nContent-Length: 99999\r\n\r\n${'x'.repeat(9999)}`;
  const ending = () => (random(2) ? 'destroy' : 'resetAndDestroy');

  const kinds = {
    Express: [150, () => json(plain)],
    'Express, new connection': [15, () => json(fresh(plain))],
    'Fastify on TLS': [150, () => json(secure)],
    'Fastify, new handshake': [4, () => json(fresh(secure))],
    'streamed echo': [10, () => echo('/echo', 100_000)],
    'upload to a file': [4, () => echo('/through-file', 100_000)],
    'file download': [2, async () => same(await ask(random(2) ? plain : secure, '/file'), large)],
    'Brotli in a worker': [1, () => echo('/worker', 50_000, zlib.brotliDecompressSync)],
    gzip: [
      8,
      async () => {
        const text = `t${++serial}`;
        const packed = await ask(plain, `/gzip/${text}`, undefined, { 'accept-encoding': 'gzip' });
        same(zlib.gunzipSync(packed), Buffer.from(text.repeat(999)));
      },
    ],
    'HTTP/2 stream': [80, () => echoHttp2(session, 5000)],
    'HTTP/2 file': [1, async () => same(await buffer(session.request({ ':path': '/file' })), large)],
    'WebSocket message': [
      150,
      async () => {
        const message = someBytes(2000);
        socket.send(message);
        same(await new Promise((resolve) => awaited.push(resolve)), message);
      },
    ],
    'WebSocket, closed or cut': [
      3,
      async () => {
        const [own, message] = [openSocket(true), someBytes(20_000)];
        await once(own, 'open');
        own.send(message);
        same((await once(own, 'message'))[0], message);
        own.send(message, ignore);
        own[random(2) ? 'close' : 'terminate']();
        await once(own, 'close');
      },
    ],
    'aborted head': [5, () => abortRaw(net.connect(ports.plain, host), 'GET /file HT', ending())],
    'aborted upload': [
      5,
      () => abortRaw(net.connect(ports.plain, host), partOfUpload(random(2) ? '/echo' : '/through-file'), ending()),
    ],
    'aborted download': [3, () => abortDownload(random(2) ? plain : secure)],
    'aborted handshake': [3, () => abortRaw(net.connect(ports.secure, host), Buffer.of(22, 3, 1, 2, 0, 1), ending())],
    'aborted TLS upload': [
      1,
      () => abortRaw(tls.connect(ports.secure, host, { ca }), partOfUpload('/json'), 'destroy'),
    ],
    'cancelled HTTP/2 stream': [
      4,
      async () => {
        const stream = session.request({ ':path': '/file' }).on('error', ignore);
        await once(stream, 'response');
        stream.close(http2.constants.NGHTTP2_CANCEL);
        stream.destroy();
      },
    ],
    'cut HTTP/2 session': [
      1,
      async () => {
        const own = openSession().on('error', ignore);
        await echoHttp2(own, 5000);
        await once(own.request({ ':path': '/file' }).on('error', ignore), 'response');
        own.destroy();
      },
    ],
  };

  return {
    kinds: Object.entries(kinds).map(([name, [rate, run]]) => ({ name, rate, run })),
    ready: Promise.all([once(session, 'connect'), once(socket, 'open')]),
    closeIdle() {
      for (const { agent } of [plain, secure]) agent.destroy();
    },
    close() {
      session.close();
      socket.close();
    },
  };
}

module.exports = { makeTraffic };
