// A relay between client and server cuts the connection after some number of bytes, one way or the other. Whatever the
// stage, each side gets the whole message or an error, and every socket closes.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const https = require('node:https');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { issue } = require('../support/certificates.js');
const { until } = require('../support/serving.js');

const host = '127.0.0.1';
const { key, cert, ca } = issue({ altNames: [host] });
const BODY = 'x'.repeat(300);
const CUTS = 14;
const ignore = () => {};

function postInParts(request) {
  request.on('error', ignore).write(BODY.slice(0, 100));
  return request.end(BODY.slice(100));
}

const overHttp1 = (module) => async (port) => {
  const request = postInParts(module.request({ host, port, ca, method: 'POST', agent: false }));
  return text((await once(request, 'response'))[0]);
};

const overHttp2 = (scheme) => (port) => {
  const session = http2.connect(`${scheme}://${host}:${port}`, { ca }).on('error', ignore);
  return text(postInParts(session.request({ ':method': 'POST' }))).finally(() => session.close());
};

async function overFetch(port) {
  const options = { method: 'POST', body: BODY };
  try {
    return await (await fetch(`http://${host}:${port}`, options)).text();
  } catch (error) {
    throw error.cause;
  }
}

const PROTOCOLS = {
  HTTP: [http.createServer, overHttp1(http)],
  HTTPS: [https.createServer, overHttp1(https)],
  'HTTP/2': [http2.createServer, overHttp2('http')],
  'HTTP/2 on TLS': [http2.createSecureServer, overHttp2('https')],
  fetch: [http.createServer, overFetch],
};

/** Asks through a relay that lets `allowed` bytes pass each way. Returns the body or the error, and what passed. */
async function throughRelay(port, ask, allowed, ending) {
  const passed = [0, 0];
  const sockets = [];
  const cut = () => sockets.map((socket) => socket.destroyed || socket[ending]());
  const relay = net.createServer({ noDelay: true }, (near) => {
    const far = net.connect({ host, port, noDelay: true });
    sockets.push(near, far);
    for (const [way, [from, to]] of [
      [near, far],
      [far, near],
    ].entries()) {
      from.on('error', ignore).on('end', () => to.end());
      from.on('data', (chunk) => {
        const part = chunk.subarray(0, allowed[way] - passed[way]);
        passed[way] += part.length;
        to.write(part, () => part.length < chunk.length && setImmediate(cut));
      });
    }
  });
  await once(relay.listen(0, host), 'listening');
  const outcome = await ask(relay.address().port).catch((error) => error);
  for (const socket of sockets) socket.destroy();
  relay.close();
  return { outcome, passed };
}

function check(outcome, where) {
  if (typeof outcome === 'string') assert.equal(outcome, BODY, `a part passed for the whole, ${where}`);
  else assert.match(`${outcome.code}`, /^(ECONNRESET|EPIPE|ERR_HTTP2_|ERR_STREAM_PREMATURE|UND_ERR_SOCKET)/, where);
}

for (const [name, [createServer, ask]] of Object.entries(PROTOCOLS)) {
  test(`${name}: a connection that is cut at any stage is an error on both sides`, { timeout: 120_000 }, async (t) => {
    const uploads = [];
    const server = createServer({ key, cert }, (request, response) => {
      const upload = text(request);
      uploads.push(upload.catch((error) => error));
      upload.then(() => postInParts(response), ignore);
    });
    await once(server.listen(0, host), 'listening');
    t.after(() => server.close());
    const { port } = server.address();
    const connections = () => new Promise((resolve) => server.getConnections((_, count) => resolve(count)));

    const { passed: whole } = await throughRelay(port, ask, [Infinity, Infinity]);
    let errors = 0;
    for (const ending of ['resetAndDestroy', 'destroy']) {
      for (const way of [0, 1]) {
        for (let step = 0; step <= CUTS; step++) {
          // Closer together towards the end, where the messages are.
          const allowed = [Infinity, Infinity].with(way, Math.floor((whole[way] - 1) * (1 - (step / CUTS) ** 2)));
          const where = `${ending} after ${allowed} of ${whole}`;
          const { outcome } = await throughRelay(port, ask, allowed, ending);
          await until(async () => (await connections()) === 0);
          for (const each of [outcome, ...(await Promise.all(uploads.splice(0)))]) check(each, where);
          if (outcome !== BODY) errors++;
        }
      }
    }
    assert.ok(errors > CUTS * 2);
    assert.equal((await throughRelay(port, ask, [Infinity, Infinity])).outcome, BODY);
  });
}
