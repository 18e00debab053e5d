// The requests that the loop itself refuses, at their heads.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const net = require('node:net');
const { text } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { issue } = require('../../support/certificates.js');
const { App, until } = require('../../support/serving.js');

const { key, cert, ca } = issue();
const start = (t, protocol, flags, env) => App.start(t, flags, { PROTOCOL: protocol, KEY: key, CERT: cert, ...env });
const ran = (app) => fs.readFileSync(app.at('ran'), 'utf8').split('\n').slice(0, -1).map(Number);

function connectHttp2(t, app) {
  const session = http2.connect(`http://127.0.0.1:${app.target.port}`).on('error', () => {});
  t.after(() => session.destroy());
  return session;
}

/** Returns a function that sends a request. Its answer says whether the connection had been used before. */
function client(t, app, protocol) {
  if (protocol === 'http2') {
    const session = connectHttp2(t, app);
    return async (path, body) => {
      const stream = session.request({ ':path': path, ':method': body ? 'POST' : 'GET' });
      if (body) stream.end(body);
      const [headers] = await once(stream, 'response');
      await text(stream);
      return { status: headers[':status'], headers, reused: true };
    };
  }
  const { Agent, request } = require(`node:${protocol}`);
  const agent = new Agent({ keepAlive: true, ca, servername: 'localhost' });
  t.after(() => agent.destroy());
  return async (path, body) => {
    const sent = request({ ...app.target, agent, path, method: body ? 'POST' : 'GET' }).end(body);
    const closed = once(sent, 'close').catch(() => {});
    const [response] = await once(sent, 'response');
    await Promise.all([text(response), closed]);
    return { status: response.statusCode, headers: response.headers, reused: sent.reusedSocket };
  };
}

function rawClient(t, app) {
  const socket = net.connect(app.target).on('error', () => {});
  t.after(() => socket.destroy());
  let received = '';
  socket.setEncoding('latin1').on('data', (chunk) => (received += chunk));
  const statuses = () => [...received.matchAll(/HTTP\/1\.1 (\d+)/g)].map(([, status]) => Number(status));
  return Object.assign(socket, { statuses: (count) => until(() => statuses().length >= count && statuses()) });
}

const head = (line, ...fields) => [`${line} HTTP/1.1`, 'Host: a', ...fields, '\r\n'].join('\r\n');

describe('at the head of a request', { concurrency: 4 }, () => {
  for (const protocol of ['http', 'https', 'http2']) {
    test(`a full dependency's route is limited, and no other, over ${protocol}`, async (t) => {
      const app = await start(t, protocol, ['--shed=400']);
      const send = client(t, app, protocol);
      for (let i = 0; i < 3; i++) await send('/');
      // Each answer brings two more requests, so the queue grows at any speed of the machine.
      let isLimited = false;
      async function ask() {
        const { status } = await send(`/query/${Math.floor(performance.now())}`);
        if (isLimited) return;
        await (status === 200 ? Promise.all([ask(), ask()]) : ask());
      }
      ask().catch((error) => isLimited || assert.ifError(error));
      // The load goes on meanwhile, or the limit could lapse before a slow machine has seen the answer.
      const hasLimit = async () => (await app.total('inFlightLimit')) > 0;
      await until(async () => (await hasLimit()) && (await send('/')).status === 200 && hasLimit());
      isLimited = true;
      assert.ok((await app.total('sheds')) > 0);
    });

    test(`--max-in-flight refuses the rest and keeps their connections, over ${protocol}`, async (t) => {
      const app = await start(t, protocol, ['--max-in-flight=2', '--shed-spare=/live', '--shed-spare=/ready']);
      const send = client(t, app, protocol);
      const held = [send('/wait?until=go'), send('/wait?until=go')];
      await app.said('waiting', 2);
      const { status, headers } = await send('/n/1');
      assert.deepEqual([status, headers['retry-after']], [503, '1']);
      assert.partialDeepStrictEqual(await send('/n/2', 'x'.repeat(300_000)), { status: 503, reused: true });
      assert.partialDeepStrictEqual(await send('/ready?full=1'), { status: 200, reused: true });
      assert.equal((await send('/live')).status, 200);
      assert.equal((await send('/live/not')).status, 503);
      await until(async () => (await app.total('inFlightLimit')) === 2 && (await app.total('inFlight')) === 2);

      app.write('go');
      for (const answer of await Promise.all(held)) assert.equal(answer.status, 200);
      await until(async () => (await app.total('inFlight')) === 0);
      assert.equal((await send('/n/3')).status, 200);
      assert.deepEqual(ran(app), [3]);
      assert.equal(await app.total('sheds'), 3);
    });
  }

  for (const protocol of ['https', 'http2']) {
    test(`late requests to a busy loop are refused on connections that stay open, over ${protocol}`, async (t) => {
      const app = await start(t, protocol, ['--shed=50']);
      const send = client(t, app, protocol);
      let isDone = false;
      async function repeat() {
        while (!isDone) {
          const { status, headers } = await send('/work');
          assert.ok([200, 503].includes(status));
          isDone ||= status === 503 && headers.connection !== 'close';
        }
      }
      await Promise.all(Array.from({ length: 20 }, repeat));
      await until(async () => (await send('/')).status === 200);
    });
  }

  test('an HTTPS request that waits for a blocked loop is refused meanwhile', async (t) => {
    const app = await start(t, 'https', ['--shed=300']);
    const [blocker, other] = [client(t, app, 'https'), client(t, app, 'https')];
    for (const send of [blocker, other, blocker]) await send('/');
    const blocking = blocker('/block?until=go');
    await app.said('blocked');
    assert.equal((await other('/n/1')).status, 503);
    app.write('go');
    assert.equal((await blocking).status, 200);
    assert.deepEqual(ran(app), []);
  });

  test('pipelined requests are answered in order, and no channel tells of a refusal', async (t) => {
    const channels = ['request.start', 'response.created', 'response.finish'].map((name) => `http.server.${name}`);
    const app = await start(t, 'http', ['--max-in-flight=1', '--shed-spare=/n/3'], { CHANNELS: channels.join() });
    const socket = rawClient(t, app);
    const smuggled = head('GET /n/9');
    socket.write(head('GET /wait?until=go') + head('GET /n/1'));
    socket.write(head('POST /n/2', `Content-Length: ${smuggled.length}`) + smuggled + head('GET /n/3'));
    socket.write(head('POST /n/4', 'Transfer-Encoding: chunked'));
    await until(async () => (await app.total('sheds')) === 3);
    app.write('go');
    assert.deepEqual(await socket.statuses(5), [200, 503, 503, 200, 503]);

    socket.write(`${smuggled.length.toString(16)}\r\n${smuggled}\r\n0\r\n\r\n${head('GET /n/5')}`);
    assert.equal((await socket.statuses(6))[5], 200);
    assert.deepEqual(ran(app), [3, 5]);
    for (const name of channels) {
      const urls = (await app.said(name, 3)).map(({ url }) => url);
      assert.deepEqual(urls, ['/wait?until=go', '/n/3', '/n/5']);
    }
  });

  test('a refused Expect or Upgrade is the last request on its connection', async (t) => {
    const app = await start(t, 'http', ['--max-in-flight=1']);
    const held = rawClient(t, app);
    held.write(head('GET /wait?until=never'));
    await app.said('waiting');
    const upgrade = head('GET /n/2', 'Connection: Upgrade', 'Upgrade: websocket');
    for (const request of [head('POST /n/1', 'Expect: 100-continue', 'Content-Length: 5'), upgrade]) {
      const socket = rawClient(t, app);
      socket.write(request);
      await once(socket, 'end');
      assert.deepEqual(await socket.statuses(1), [503]);
    }

    // Neither a client that has gone nor a WebSocket is a request in flight.
    held.destroy();
    await until(async () => (await app.total('inFlight')) === 0);
    for (const socket of [rawClient(t, app), rawClient(t, app)]) {
      socket.write(upgrade);
      assert.deepEqual(await socket.statuses(1), [101]);
    }
    assert.deepEqual(ran(app), []);
  });

  test('a gRPC call is told that the server is unavailable, and its trailers start no request', async (t) => {
    const app = await start(t, 'http2', ['--max-in-flight=1']);
    const session = connectHttp2(t, app);
    const held = session.request({ ':path': '/wait?until=go' }).resume();
    await app.said('waiting');
    const fields = { ':path': '/n/1', ':method': 'POST', 'content-type': 'application/grpc+proto' };
    const ended = session.request(fields, { waitForTrailers: true }).end('x');
    ended.on('wantTrailers', () => ended.sendTrailers({ a: 'b' }));
    const open = session.request(fields);
    open.write('x');
    for (const [headers] of await Promise.all([once(ended, 'response'), once(open, 'response')]))
      assert.deepEqual([headers[':status'], headers['grpc-status']], [503, '14']);
    await until(() => open.resume().closed);
    assert.equal(open.rstCode, http2.constants.NGHTTP2_NO_ERROR);

    app.write('go');
    await until(() => held.closed);
    assert.equal((await once(session.request({ ':path': '/n/2' }), 'response'))[0][':status'], 200);
    assert.deepEqual(ran(app), [2]);
  });
});
