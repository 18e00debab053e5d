const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const https = require('node:https');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { issue, toPfx } = require('../../support/certificates.js');
const { listen } = require('../../support/tls.js');

const identity = issue({ altNames: ['localhost', '127.0.0.1'] });

async function serve(t, options, answer) {
  const server = https.createServer({ ...identity, ...options }, async (request, response) =>
    response.end(await answer(request)),
  );
  return `https://127.0.0.1:${(await listen(t, server)).port}/`;
}

async function get(url, options) {
  const [response] = await once(https.get(url, options), 'response');
  return text(response);
}

async function run(program, args, input) {
  const running = promisify(execFile)(program, args, { maxBuffer: 1 << 24, env: { PATH: process.env.PATH } });
  running.child.stdin.end(input);
  return (await running).stdout;
}

test("an http.Agent can borrow https.Agent's methods, as agentkeepalive's does", async (t) => {
  const url = await serve(t, {}, (request) => `${request.socket.isSessionReused()}`);
  const { createConnection, getName } = https.Agent.prototype;
  const agent = new (require('node:http').Agent)({ ca: require('node:fs').readFileSync(identity.caFile) });
  Object.assign(agent, { createConnection, getName, protocol: 'https:', defaultPort: 443 });
  assert.deepEqual([await get(url, { agent }), await get(url, { agent })], ['false', 'true']);
});

test("a request's 'socket' listener finds one listener for errors", async (t) => {
  const url = await serve(t, {}, () => '');
  const request = require('node:http')
    .get(url.replace('https', 'http'), { agent: false })
    .on('error', () => {});
  const count = await new Promise((resolve) =>
    request.on('socket', (socket) => resolve(socket.listenerCount('error'))),
  );
  request.destroy();
  assert.equal(count, 1);
});

test('a server shows its certificate', () => {
  assert.equal(https.createServer(identity).cert, identity.cert);
});

test('curl sends and receives large bodies over one connection', async (t) => {
  const ports = new Set();
  const url = await serve(t, {}, (request) => ports.add(request.socket.remotePort) && text(request));
  const body = 'abcdefg'.repeat(300_000);
  const echoed = await run('curl', ['-sS', '--http1.1', '--cacert', identity.caFile, '-d', '@-', url, url], body);
  assert.ok(echoed === body + body);
  assert.equal(ports.size, 1);
});

test('openssl s_client agrees on each version, the name and ALPN', async (t) => {
  const url = await serve(t, {}, ({ socket }) => `${socket.getProtocol()} ${socket.servername} ${socket.alpnProtocol}`);
  const common = [
    's_client',
    '-quiet',
    '-connect',
    new URL(url).host,
    '-servername',
    'localhost',
    '-alpn',
    'h2,http/1.1',
  ];
  common.push('-CAfile', identity.caFile, '-verify_return_error');
  for (const minor of [2, 3]) {
    const reply = await run('openssl', [...common, `-tls1_${minor}`], 'GET / HTTP/1.0\r\n\r\n');
    assert.equal(reply.split('\r\n\r\n')[1], `TLSv1.${minor} localhost http/1.1`);
  }
  await assert.rejects(run('openssl', [...common, '-tls1_1', '-cipher', 'DEFAULT@SECLEVEL=0']), /protocol version/);
});

test('an agent resumes sessions', async (t) => {
  const url = await serve(t, {}, ({ socket }) => `${socket.isSessionReused()}`);
  const agent = new https.Agent({ ca: identity.ca });
  assert.deepEqual([await get(url, { agent }), await get(url, { agent })], ['false', 'true']);
});

test('requests that trust differently share no socket or session', async (t) => {
  const url = await serve(t, {}, () => 'hello');
  const untrusted = { code: /UNABLE_TO_VERIFY_LEAF_SIGNATURE|SELF_SIGNED_CERT_IN_CHAIN/ };
  for (const trust of [
    { ca: identity.ca },
    { secureContext: tls.createSecureContext({ ca: identity.ca }) },
    { rejectUnauthorized: false },
  ]) {
    assert.equal(await get(url, trust), 'hello');
    await assert.rejects(get(url), untrusted);
  }
  await assert.rejects(get(url, { ca: identity.ca, checkServerIdentity: () => new Error('pinned') }), /pinned/);
});

test('requests with different identities share no socket or session', async (t) => {
  const url = await serve(t, { requestCert: true }, ({ socket }) => socket.getPeerCertificate().subject.CN);
  for (const name of ['first', 'second']) {
    const pfx = [{ buf: toPfx(issue({ name }), 'phrase'), passphrase: 'phrase' }];
    assert.equal(await get(url, { ca: identity.ca, pfx }), name);
  }
});

test("a pooled socket's server must pass each request's own checkServerIdentity", async (t) => {
  const url = await serve(t, {}, ({ socket }) => `${socket.remotePort}`);
  const agent = new https.Agent({ keepAlive: true, maxSockets: 1, ca: identity.ca });
  t.after(() => agent.destroy());
  const issuers = [];
  const getWith = (verdict) =>
    get(url, {
      agent,
      checkServerIdentity(_host, peer) {
        issuers.push(peer.issuerCertificate.fingerprint);
        return verdict();
      },
    });
  const accept = () => undefined;
  const ports = [await getWith(accept), ...(await Promise.all([getWith(accept), getWith(accept)]))];
  assert.equal(new Set(ports).size, 1);
  await assert.rejects(
    getWith(() => new Error('pinned')),
    /pinned/,
  );

  const queued = await Promise.allSettled([accept, () => new Error(), accept, assert.fail, accept].map(getWith));
  assert.deepEqual(
    queued.map(({ status }) => status === 'fulfilled'),
    [true, false, true, false, true],
  );
  assert.deepEqual(issuers, Array(9).fill(issuers[0]));
});

test('a name that only a lax check accepted is refused to the next request', async (t) => {
  const options = { ca: identity.ca, servername: 'other.test' };
  const url = await serve(t, {}, () => 'hello');
  assert.equal(await get(url, { ...options, checkServerIdentity: () => undefined }), 'hello');
  await assert.rejects(get(url, options), { code: 'ERR_TLS_CERT_ALTNAME_INVALID' });
});

test('requests that each make a secure context leave no pile of idle sockets', async (t) => {
  const url = await serve(t, {}, () => 'hello');
  const agent = new https.Agent({ keepAlive: true, maxFreeSockets: 2 });
  t.after(() => agent.destroy());
  for (let i = 0; i < 10; i++) await get(url, { agent, secureContext: tls.createSecureContext({ ca: identity.ca }) });
  await new Promise(setImmediate);
  assert.equal(
    Object.values(agent.freeSockets)
      .flat()
      .filter((socket) => !socket.destroyed).length,
    2,
  );
});
