const assert = require('node:assert/strict');
const { constants } = require('node:crypto');
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const tls = require('node:tls');
const { issue, ocspResponse } = require('../../support/certificates.js');
const { connectTls, serveTls } = require('../../support/tls.js');

const identity = issue();
const other = issue({ name: 'a.other.test' });

test('a server chooses its certificate by name, at once or later', async (t) => {
  const SNICallback = (_, answer) => setImmediate(answer, null, tls.createSecureContext(other));
  const later = await serveTls(t, { ...identity, SNICallback });
  const listed = await serveTls(t, identity);
  listed.server.addContext('*.other.test', other);
  for (const { target } of [later, listed]) {
    const socket = await connectTls(t, { ...target, servername: 'a.other.test' });
    assert.equal(socket.getPeerCertificate().subject.CN, 'a.other.test');
  }
  assert.equal((await connectTls(t, listed.target)).getPeerCertificate().subject.CN, 'localhost');
});

test('a session of one name is not resumed under another', async (t) => {
  const { server, target } = await serveTls(t, identity);
  server.addContext('a.other.test', other);
  const [session] = await once(tls.connect(target).end(), 'session');
  const socket = await connectTls(t, { ...target, session, servername: 'a.other.test' });
  assert.equal(socket.isSessionReused(), false);
});

test('ALPN follows the server, and fails if nothing is shared', async (t) => {
  for (const choice of [
    { ALPNProtocols: ['b', 'a'] },
    { ALPNCallback: ({ protocols }) => protocols.find((name) => name === 'b') },
  ]) {
    const { target } = await serveTls(t, { ...identity, ...choice });
    assert.equal((await connectTls(t, { ...target, ALPNProtocols: ['a', 'b'] })).alpnProtocol, 'b');
    assert.equal((await connectTls(t, target)).alpnProtocol, false);
    await assert.rejects(connectTls(t, { ...target, ALPNProtocols: ['c'] }), {
      code: 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL',
    });
  }
});

test('a program can keep the sessions', async (t) => {
  const options = { ...identity, maxVersion: 'TLSv1.2', secureOptions: constants.SSL_OP_NO_TICKET };
  const { server, target } = await serveTls(t, options);
  const kept = new Map();
  server.on('newSession', (id, data, done) => setImmediate(() => done(kept.set(id.toString('hex'), data))));
  server.on('resumeSession', (id, done) => setImmediate(done, null, kept.get(id.toString('hex'))));
  const session = (await connectTls(t, target)).getSession();
  assert.equal((await connectTls(t, { ...target, session })).isSessionReused(), true);
  kept.clear();
  assert.equal((await connectTls(t, { ...target, session })).isSessionReused(), false);
});

test('servers with the same ticket keys resume each other', async (t) => {
  const [first, second] = [await serveTls(t, identity), await serveTls(t, identity)];
  const [session] = await once(tls.connect(first.target).end(), 'session');
  assert.equal((await connectTls(t, { ...second.target, session })).isSessionReused(), false);
  second.server.setTicketKeys(first.server.getTicketKeys());
  assert.equal((await connectTls(t, { ...second.target, session })).isSessionReused(), true);
});

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  test(`${maxVersion}: an OCSP response is stapled`, async (t) => {
    const response = ocspResponse(identity);
    const { server, target } = await serveTls(t, { ...identity, maxVersion });
    server.on('OCSPRequest', (_certificate, _issuer, done) => setImmediate(done, null, response));
    const [stapled] = await once(tls.connect({ ...target, requestOCSP: true }).end(), 'OCSPResponse');
    assert.deepEqual(stapled, response);
  });

  test(`${maxVersion}: a shared key stands in for certificates`, async (t) => {
    const psk = Buffer.alloc(32, 7);
    const common = { maxVersion, ciphers: 'PSK+HIGH' };
    const pskCallback = (socket, name) => (name === 'known' ? psk : void socket.destroy());
    const { target } = await serveTls(t, { ...common, pskCallback });
    const as = (name) => ({
      ...target,
      ...common,
      checkServerIdentity() {},
      pskCallback: () => ({ psk, identity: name }),
    });
    assert.equal(await text((await connectTls(t, as('known'))).end('hello')), 'hello');
    await assert.rejects(connectTls(t, as('unknown')), { code: 'ECONNRESET' });
  });
}

test('both ends log and export the same keys', async (t) => {
  const { server, target } = await serveTls(t, identity, (socket) =>
    socket.end(socket.exportKeyingMaterial(16, 'label').toString('hex')),
  );
  const lines = { server: [], client: [] };
  server.on('keylog', (line) => lines.server.push(`${line}`));
  const socket = tls.connect(target).on('keylog', (line) => lines.client.push(`${line}`));
  await once(socket, 'secureConnect');
  assert.equal(socket.exportKeyingMaterial(16, 'label').toString('hex'), await text(socket));
  assert.equal(lines.client.length, 5);
  assert.deepEqual(lines.client.sort(), lines.server.sort());
});

test('a client may renegotiate only so often', async (t) => {
  const { server, target } = await serveTls(t, { ...identity, maxVersion: 'TLSv1.2' });
  const failure = once(server, 'secureConnection').then(([accepted]) => once(accepted, 'error'));
  const socket = await connectTls(t, target);
  let count = 0;
  const again = () => socket.renegotiate({}, () => again(++count));
  again();
  assert.equal((await failure)[0].code, 'ERR_TLS_SESSION_ATTACK');
  assert.equal(count, tls.CLIENT_RENEG_LIMIT);
});

test('a write straight after renegotiate() waits for the handshake', async (t) => {
  const { target } = await serveTls(t, { ...identity, maxVersion: 'TLSv1.2' });
  const socket = await connectTls(t, target);
  socket.write('before');
  await once(socket, 'data');
  const renegotiated = new Promise((resolve) => socket.renegotiate({}, resolve));
  assert.deepEqual(await Promise.all([text(socket.end('after')), renegotiated]), ['after', null]);
});

// The peer's records are on their way, or one has half arrived.
for (const [moment, early] of [
  ['before', 0],
  ['in the middle of', 10],
]) {
  test(`a client can renegotiate ${moment} a record`, async (t) => {
    const { server, target } = await serveTls(t, { ...identity, maxVersion: 'TLSv1.2' });
    const accepted = once(server, 'secureConnection');
    const wire = net.connect(target);
    t.after(() => wire.destroy());
    const [carrier, relay] = duplexPair();
    relay.pipe(wire).pipe(relay);
    const socket = await connectTls(t, { ...target, socket: carrier });
    const [peer] = await accepted;
    wire.unpipe(relay);
    peer.write('news');
    const [record] = await once(wire.resume(), 'data');
    wire.pipe(relay);
    const heard = once(socket, 'data');
    relay.write(record.subarray(0, early));
    await nextTurn();
    const renegotiated = new Promise((resolve) => socket.renegotiate({}, resolve));
    if (early) await nextTurn().then(nextTurn);
    relay.write(record.subarray(early));
    assert.deepEqual([`${await heard}`, await renegotiated], ['news', null]);
  });
}

test('a server can renegotiate to ask for a certificate', async (t) => {
  const server = tls.createServer({ ...identity, maxVersion: 'TLSv1.2' }, (socket) =>
    socket.renegotiate({ requestCert: true }, () => socket.end(`${socket.authorized}`)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  assert.equal(
    await text(tls.connect({ ...other, ...server.address(), servername: 'localhost', host: '127.0.0.1' })),
    'true',
  );
});

test('a client that is silent or speaks no TLS is dropped', async (t) => {
  const { server, target } = await serveTls(t, { ...identity, handshakeTimeout: 50 });
  for (const [said, code] of [
    ['', 'ERR_TLS_HANDSHAKE_TIMEOUT'],
    ['GET / HTTP/1.1\r\n\r\n', 'ERR_SSL_HTTP_REQUEST'],
  ]) {
    const socket = net.connect(target).resume();
    socket.write(said);
    const [[error]] = await Promise.all([once(server, 'tlsClientError'), once(socket, 'close')]);
    assert.equal(error.code, code);
  }
});

test('bad options are named', () => {
  for (const [options, code] of [
    [{ key: other.key, cert: identity.cert }, 'ERR_OSSL_X509_KEY_VALUES_MISMATCH'],
    [{ cert: 'cert.pem' }, 'ERR_OSSL_PEM_NO_START_LINE'],
    [{ ciphers: 'no-such-cipher' }, 'ERR_SSL_NO_CIPHER_MATCH'],
    [{ minVersion: 'TLSv9' }, 'ERR_TLS_INVALID_PROTOCOL_VERSION'],
    [{ ca: 1 }, 'ERR_INVALID_ARG_TYPE'],
  ]) {
    assert.throws(() => tls.createSecureContext(options), { code });
  }
});
