// An HTTPS connection that moves to another loop is the same connection, and one that would not be stays.

const assert = require('node:assert/strict');
const { createHash, randomBytes } = require('node:crypto');
const { once } = require('node:events');
const https = require('node:https');
const { buffer } = require('node:stream/consumers');
const { describe, test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { createAuthority, issue } = require('../../support/certificates.js');
const { control } = require('../../support/control.js');
const { App, isRunning, until } = require('../../support/serving.js');
const { Line, supervise } = require('../../support/supervised.js');

const { key, cert, ca } = issue();
const client = issue({ name: 'client' });
const otherAuthority = JSON.stringify(createAuthority('another root').cert);
const TRUSTING = { ca, servername: 'localhost' };
const IDENTIFIED = { ...TRUSTING, key: client.key, cert: client.cert };

const ROUTES = `
  const describe = (socket) => ({
    isTls: socket instanceof require('tls').TLSSocket && socket.encrypted,
    verdict: [socket.authorized, socket.authorizationError],
    peer: [socket.getPeerCertificate().subject?.CN, socket.getPeerCertificate(true).issuerCertificate?.subject.CN],
    peerX509: socket.getPeerX509Certificate()?.fingerprint256,
    own: socket.getCertificate().fingerprint256,
    agreed: [socket.getCipher(), socket.getProtocol(), socket.servername, socket.alpnProtocol, socket.getSharedSigalgs()],
    messages: [socket.getFinished(), socket.getPeerFinished(), socket.getSession()].map((each) => each.toString('hex')),
    isResumed: socket.isSessionReused(),
    exported: socket.exportKeyingMaterial(16, 'test', Buffer.from('context')).toString('hex'),
    ends: [socket.remoteAddress, socket.remotePort, socket.localPort],
  });
  const route = (request, response) => {
    if (request.url === '/block/' + process.pid) blockUntil('go');
    if (request.url === '/crash-later') blockUntil('go');
    if (request.url.startsWith('/crash')) null.x;
    if (request.url === '/echo') return request.pipe(response.setHeader('pid', process.pid));
    if (request.url === '/login') request.socket.user = 'ann';
    if (request.url === '/authorize') request.socket.authorized = true;
    if (request.url === '/renegotiate') return request.socket.renegotiate({}, (error) => response.end(String(error?.code)));
    const body = request.url === '/facts' ? JSON.stringify(describe(request.socket)) : String(process.pid);
    response.setHeader('content-length', body.length).end(body);
  };
  const pair = ${JSON.stringify({ key, cert })};
  const ca = ${JSON.stringify(ca)};
  const listen = (server) => server.listen(0, '127.0.0.1', () => say('https', server.address().port));
  const serveHttps = (options) => listen(require('https').createServer({ ...pair, ...options }, route));
`;

/** Opens a connection, and blocks its loop until the file `go` exists. */
async function strand(app, options = TRUSTING, prepare = () => {}) {
  const [{ value: port }] = await app.said('https', 2);
  const line = new Line(port, options);
  await line.get();
  line.prepared = await prepare(line);
  line.pid = await blockLoopOf(app, port, options, () => line.get());
  return line;
}

async function blockLoopOf(app, port, options, askPid) {
  const pids = new Set();
  for (;;) {
    const blocking = new Line(port, options);
    pids.add(await blocking.get());
    const pid = await askPid();
    if (pids.size < 2) continue;
    // Any other process only answers.
    await blocking.send(`/block/${pid}`);
    await until(() => app.events('blocked').length > 0 || blocking.received !== '');
    if (blocking.received === '') return pid;
  }
}

async function assertMoves(line) {
  assert.match(await line.get(), new RegExp(`^(?!${line.pid}$)\\d+$`));
}

async function assertStays(app, line) {
  const answer = line.get();
  await sleep(200);
  app.touch('go');
  assert.equal(await answer, line.pid);
}

const twoLoops = (t, source) => supervise(t, ['--loops=2'], ROUTES + source);

describe('moving TLS', { concurrency: 4 }, () => {
  for (const [version, source] of [
    ['TLSv1.3', 'serveHttps({ ca, requestCert: true })'],
    [
      'TLSv1.2',
      'listen(require("http2").createSecureServer({ ...pair, ca, requestCert: true, allowHTTP1: true }, route))',
    ],
  ]) {
    test(`the next loop sees the socket that the first did, with ${version}`, async (t) => {
      const options = { ...IDENTIFIED, maxVersion: version, ALPNProtocols: ['http/1.1'] };
      const line = await strand(twoLoops(t, source), options, (each) => each.get('/facts'));
      await assertMoves(line);
      const facts = JSON.parse(await line.get('/facts'));
      assert.deepEqual(facts, JSON.parse(line.prepared));
      assert.deepEqual(
        [facts.isTls, facts.verdict, facts.peer, facts.agreed.slice(1, 4)],
        [true, [true, null], ['client', 'gyre test root'], [version, 'localhost', 'http/1.1']],
      );
      assert.equal(
        facts.exported,
        line.socket.exportKeyingMaterial(16, 'test', Buffer.from('context')).toString('hex'),
      );

      await line.send('/', '/facts', '/');
      const bodies = [await line.next(), await line.next(), await line.next()].map(({ body }) => body);
      assert.deepEqual([bodies[1], bodies[2]], [line.prepared, bodies[0]]);
      await line.send('/renegotiate');
      assert.equal((await line.next()).body, 'ERR_TLS_RENEGOTIATION_UNSUPPORTED');
    });
  }

  test('a client that was not trusted is still not', async (t) => {
    const stranger = issue({ name: 'stranger', issuer: null });
    const app = twoLoops(t, 'serveHttps({ ca, requestCert: true, rejectUnauthorized: false })');
    const line = await strand(app, { ...TRUSTING, key: stranger.key, cert: stranger.cert });
    await assertMoves(line);
    assert.deepEqual(JSON.parse(await line.get('/facts')).verdict, [false, 'DEPTH_ZERO_SELF_SIGNED_CERT']);
  });

  test("the application's callbacks run again, in their order, and may refuse it", async (t) => {
    const source = `
      const seen = [];
      const SNICallback = (name, done) => (seen.push(name), setImmediate(done, null, require('tls').createSecureContext(pair)));
      const ALPNCallback = ({ protocols }) => (seen.push(protocols[0]), protocols[0]);
      serveHttps({ SNICallback, ALPNCallback })
        .on('connection', () => seen.splice(0, Infinity, 'connection'))
        .on('secureConnection', (socket) => {
          if (fs.existsSync('banned')) say('refused', seen), socket.destroy();
        })
        .on('request', (request) => request.url === '/secret' && say('leaked'))`;
    const app = supervise(t, ['--loops=1'], ROUTES + source);
    const [{ value: port }] = await app.said('https');
    const line = new Line(port, { ...TRUSTING, ALPNProtocols: ['http/1.1'] });
    const crashing = new Line(port, TRUSTING);
    await Promise.all([line.get(), crashing.get()]);
    app.touch('banned');
    await crashing.get('/crash');
    assert.equal(await line.get('/secret'), 'closed');
    assert.deepEqual((await app.said('refused'))[0].value, ['connection', 'http/1.1', 'localhost']);
    assert.deepEqual(app.events('leaked'), []);
  });

  test('it carries a large body both ways to a slow reader, and then a WebSocket', async (t) => {
    const source = `new (require(${JSON.stringify(require.resolve('ws'))}).Server)({ server: serveHttps() })
      .on('connection', (peer) => peer.on('message', (text) => peer.send(text + process.pid)))`;
    const app = twoLoops(t, source);
    const [{ value: port }] = await app.said('https', 2);
    const agent = new https.Agent({ ...TRUSTING, keepAlive: true, maxSockets: 1 });
    t.after(() => agent.destroy());
    const ask = async (path, body) => {
      const request = https.request({ host: '127.0.0.1', port, path, agent, method: 'POST' }).end(body);
      return (await once(request, 'response'))[0];
    };
    const first = await blockLoopOf(app, port, TRUSTING, async () => `${await buffer(await ask('/'))}`);
    const body = randomBytes(12_000_000);
    const response = await ask('/echo', body);
    const { localPort } = response.socket;
    await sleep(50);
    const digest = (bytes) => createHash('sha1').update(bytes).digest('hex');
    assert.equal(digest(await buffer(response)), digest(body));
    assert.notEqual(response.headers.pid, first);

    const WebSocket = require('ws');
    const peer = new WebSocket(`wss://127.0.0.1:${port}`, { agent });
    const [[upgrade]] = await Promise.all([once(peer, 'upgrade'), once(peer, 'open')]);
    assert.deepEqual([response.req.reusedSocket, upgrade.socket.localPort], [true, localPort]);
    peer.send('from ');
    assert.equal(`${(await once(peer, 'message'))[0]}`, `from ${response.headers.pid}`);
    peer.close(1000);
    assert.equal((await once(peer, 'close'))[0], 1000);
  });

  for (const [what, source, options, path] of [
    ['a CBC suite', 'serveHttps()', { maxVersion: 'TLSv1.2', ciphers: 'ECDHE-ECDSA-AES128-SHA256' }],
    ['a key log', 'serveHttps().on("keylog", () => {})'],
    ['a login on its socket', 'serveHttps()', {}, '/login'],
    ['a verdict that the application changed', 'serveHttps()', {}, '/authorize'],
    ['a server that is set up to renegotiate', 'serveHttps({ ca, maxVersion: "TLSv1.2" })'],
  ]) {
    test(`one with ${what} waits for its loop`, async (t) => {
      const app = twoLoops(t, source);
      await assertStays(app, await strand(app, { ...TRUSTING, ...options }, (line) => line.get(path)));
    });
  }

  test('it outlives crashes and a restart, and ends with Connection: close in a reload', async (t) => {
    const app = supervise(t, ['--loops=1'], `${ROUTES} serveHttps({ ca, requestCert: true })`);
    const [{ value: port }] = await app.said('https');
    const line = new Line(port, IDENTIFIED);
    const pids = new Set([await line.get()]);
    for (let crashes = 0; crashes < 2; crashes++) {
      await new Line(port, IDENTIFIED).get('/crash');
      pids.add(await line.get());
    }
    assert.equal((await control(app, 'restart', '0')).status, 0);
    await until(() => !isRunning([...pids].at(-1)));
    pids.add(await line.get());
    assert.match([...pids].join(), /^\d+,\d+,\d+,\d+$/);

    app.reload(`${ROUTES} serveHttps({ ca: ${otherAuthority}, requestCert: true })`);
    await until(async () => {
      await line.send('/');
      const { head, body } = await line.next();
      assert.equal(body, [...pids].at(-1));
      return /connection: close/i.test(head);
    });
  });

  test('when old code crashes during a reload, the new code takes it and judges it for itself', async (t) => {
    const app = supervise(t, ['--loops=1'], `${ROUTES} serveHttps({ ca, requestCert: true })`);
    const [{ value: port }] = await app.said('https');
    const [waiting, idle] = [new Line(port, IDENTIFIED), new Line(port, IDENTIFIED)];
    await Promise.all([waiting.get(), idle.get()]);
    await new Line(port, IDENTIFIED).send('/crash-later');
    await app.said('blocked');
    app.reload(`${ROUTES} serveHttps({ ca: ${otherAuthority}, requestCert: true, rejectUnauthorized: false })`);
    const successor = await new Line(port, IDENTIFIED).get();
    await waiting.send('/');
    app.touch('go');
    assert.equal((await waiting.next()).body, successor);
    assert.deepEqual(JSON.parse(await idle.get('/facts')).verdict, [false, 'SELF_SIGNED_CERT_IN_CHAIN']);
  });

  test('a process that has read other authorities judges it for itself', async (t) => {
    const app = supervise(t, ['--loops=1'], `${ROUTES} serveHttps({ ca, requestCert: true })`);
    const [{ value: port }] = await app.said('https');
    const line = new Line(port, IDENTIFIED);
    await line.get();
    app.deploy(`${ROUTES} serveHttps({ ca: ${otherAuthority}, requestCert: true, rejectUnauthorized: false })`);
    await new Line(port, IDENTIFIED).get('/crash');
    assert.deepEqual(JSON.parse(await line.get('/facts')).verdict, [false, 'SELF_SIGNED_CERT_IN_CHAIN']);
  });

  test('under traffic, with loops blocking in turn, every request is answered once', async (t) => {
    const app = await App.start(t, ['--loops=2'], { PROTOCOL: 'https', KEY: key, CERT: cert });
    Object.assign(app.target, TRUSTING);
    const traffic = await app.startTraffic({ count: 16 });
    for (let round = 0; round < 6; round++) {
      const blocking = app.get(`/block?until=go${round}`);
      const { pid } = (await app.said('blocked', round + 1)).at(-1);
      await traffic.more(60, (answer) => answer.pid !== pid);
      app.write(`go${round}`);
      await blocking;
    }
    const ran = await traffic.stop();
    assert.deepEqual([traffic.failures, ran.size], [[], traffic.answers.length]);
    assert(traffic.answers.every(({ reused }) => reused));
    assert((await app.total('takeovers')) > 0);
  });
});
