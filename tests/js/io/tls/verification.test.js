const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { X509Certificate } = require('node:crypto');
const { once } = require('node:events');
const { duplexPair } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { createAuthority, issue, revoke, toPfx } = require('../../support/certificates.js');
const { connectTls, serveTls } = require('../../support/tls.js');

const good = issue({ altNames: ['localhost', '127.0.0.1'] });

for (const version of ['TLSv1.2', 'TLSv1.3']) {
  for (const [fault, identity, code, trust] of [
    ['for another host', issue({ name: 'other.test' }), 'ERR_TLS_CERT_ALTNAME_INVALID'],
    ['that has expired', issue({ expired: true }), 'CERT_HAS_EXPIRED'],
    ['that is self-signed', issue({ issuer: null }), 'DEPTH_ZERO_SELF_SIGNED_CERT', { ca: undefined }],
    ['of an unknown authority', good, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE', { ca: undefined }],
    ['that is revoked', good, 'CERT_REVOKED', { crl: revoke(good) }],
  ]) {
    test(`${version}: a certificate ${fault} is refused before any data leaves`, async (t) => {
      let received = '';
      const { server, target } = await serveTls(t, identity, (socket) => {
        socket.on('data', (chunk) => {
          received += chunk;
        });
      });
      const options = { ...target, ...trust, maxVersion: version };
      const gone = Promise.race([
        once(server, 'tlsClientError'),
        once(server, 'secureConnection').then(([socket]) => once(socket, 'close')),
      ]);
      await assert.rejects(once(tls.connect(options).end('secret'), 'secureConnect'), { code });
      await gone.catch(() => {});
      assert.equal(received, '');

      const lenient = await connectTls(t, { ...options, rejectUnauthorized: false });
      assert.deepEqual([lenient.authorized, lenient.authorizationError], [false, code]);
    });
  }
}

test('only false turns verification off', async (t) => {
  const { target } = await serveTls(t, issue({ expired: true }));
  for (const rejectUnauthorized of [undefined, null, 0, '']) {
    await assert.rejects(connectTls(t, { ...target, rejectUnauthorized }), { code: 'CERT_HAS_EXPIRED' });
  }
});

test('a resumed session is checked against the new host name', async (t) => {
  const { target } = await serveTls(t, good);
  const [session] = await once(tls.connect(target).end(), 'session');
  assert.equal((await connectTls(t, { ...target, session })).isSessionReused(), true);
  await assert.rejects(connectTls(t, { ...target, session, servername: 'other.test' }), {
    code: 'ERR_TLS_CERT_ALTNAME_INVALID',
  });
});

test('the chain is reported up to its root, and an address is a name', async (t) => {
  const root = createAuthority('root');
  const middle = createAuthority('middle', root);
  const leaf = issue({ issuer: middle, altNames: ['127.0.0.1'] });
  const { target } = await serveTls(t, { key: leaf.key, cert: leaf.cert + middle.cert, ca: root.cert });
  const socket = await connectTls(t, { ...target, servername: undefined });
  const top = socket.getPeerCertificate(true).issuerCertificate.issuerCertificate;
  assert.equal(top.subject.CN, 'root');
  assert.equal(top.issuerCertificate, top);
  assert.equal(socket.getPeerX509Certificate().issuerCertificate.subject, 'CN=middle');
});

test('PEM is read with a BOM and CRLF', async (t) => {
  const saved = (pem) => `\ufeff${pem.replaceAll('\n', '\r\n')}`;
  const { target } = await serveTls(t, { key: saved(good.key), cert: saved(good.cert), ca: saved(good.ca) });
  assert.equal((await connectTls(t, target)).authorized, true);
});

test('a server tells its clients apart by their certificates, resumed or not', async (t) => {
  const options = { ...good, requestCert: true, rejectUnauthorized: false };
  const { target } = await serveTls(t, options, (socket) =>
    socket.end(`${socket.authorized} ${socket.getPeerCertificate().subject?.CN} ${socket.isSessionReused()}`),
  );
  for (const [identity, expected] of [
    [{ pfx: toPfx(issue({ name: 'client' }), 'phrase'), passphrase: 'phrase' }, 'true client'],
    [{ ...issue({ name: 'stranger', issuer: null }), ca: good.ca }, 'false stranger'],
    [{}, 'false undefined'],
  ]) {
    const first = tls.connect({ ...target, ...identity });
    const [[session], answer] = await Promise.all([once(first, 'session'), text(first)]);
    assert.equal(answer, `${expected} false`);
    assert.equal(await text(tls.connect({ ...target, ...identity, session })), `${expected} true`);
  }
});

test('a server that requires a certificate hands over no other client', async (t) => {
  const { server, target } = await serveTls(t, { ...good, requestCert: true }, assert.fail);
  for (const [identity, code] of [
    [{}, 'ERR_SSL_PEER_DID_NOT_RETURN_A_CERTIFICATE'],
    [{ ...issue({ issuer: null }), ca: good.ca }, 'ECONNRESET'],
  ]) {
    tls
      .connect({ ...target, ...identity })
      .on('error', () => {})
      .resume();
    assert.equal((await once(server, 'tlsClientError'))[0].code, code);
  }
});

test('the environment names the default authorities', async (t) => {
  const { target } = await serveTls(t, good);
  const program = `const socket = tls.connect(${target.port}, '127.0.0.1', () => { console.log('trusted'); socket.end(); })
    .on('error', (error) => console.log(error.code)).resume()`;
  const verdict = async (env) => (await promisify(execFile)(process.execPath, ['-e', program], { env })).stdout.trim();
  assert.deepEqual(
    await Promise.all([{}, { SSL_CERT_FILE: good.caFile }, { NODE_EXTRA_CA_CERTS: good.caFile }].map(verdict)),
    ['UNABLE_TO_VERIFY_LEAF_SIGNATURE', 'trusted', 'trusted'],
  );
});

test('setDefaultCACertificates() reaches later connections', async (t) => {
  const { target } = await serveTls(t, good);
  tls.setDefaultCACertificates([good.ca]);
  assert.equal((await connectTls(t, { ...target, ca: undefined })).authorized, true);
  tls.setDefaultCACertificates([]);
  await assert.rejects(connectTls(t, { ...target, ca: undefined }), { code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
});

test('a wildcard covers one label, and a quoted name is one name', () => {
  for (const [host, subjectaltname, matches] of [
    ['A.example.test.', 'DNS:*.example.test', true],
    ['a.b.example.test', 'DNS:*.example.test', false],
    ['a\u3002b.example.test', 'DNS:*.example.test', false],
    ['example.test', 'DNS:*.example.test', false],
    ['example.test', 'DNS:*.test', false],
    ['good.test', 'DNS:"other.test, DNS:good.test"', false],
    ['good.test', 'URI:"a, b", DNS:good.test', true],
    ['::1', 'IP Address:0:0:0:0:0:0:0:1', true],
    ['127.0.0.1', 'DNS:127.0.0.1', false],
  ]) {
    assert.equal(tls.checkServerIdentity(host, { subjectaltname }) === undefined, matches, `${host} ${subjectaltname}`);
  }
});

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  test(`${maxVersion}: a client's bad signature is the server's to judge, however the bytes arrive`, async () => {
    const der = Buffer.from(new X509Certificate(good.cert).raw);
    der[der.length - 1] ^= 1;
    const server = tls.createServer({ ...good, requestCert: true, rejectUnauthorized: false }, (socket) =>
      socket.end(socket.authorizationError),
    );
    const [near, nearRelay] = duplexPair();
    const [far, farRelay] = duplexPair();
    server.emit('connection', far);
    farRelay.pipe(nearRelay);
    const trickle = async () => {
      for await (const chunk of nearRelay) {
        for (let at = 0; at < chunk.length; at += 20) await nextTurn(farRelay.write(chunk.subarray(at, at + 20)));
      }
    };
    trickle().catch(() => {});
    const options = { ...good, cert: `${new X509Certificate(der)}`, servername: 'localhost', maxVersion };
    assert.equal(await text(tls.connect({ ...options, socket: near })), 'CERT_SIGNATURE_FAILURE');
  });
}

test("the system's authorities remain unless both SSL_CERT_FILE and SSL_CERT_DIR replace them", async () => {
  const count = async (env) =>
    Number((await promisify(execFile)(process.execPath, ['-p', 'tls.rootCertificates.length'], { env })).stdout);
  const [file, folder] = [{ SSL_CERT_FILE: good.caFile }, { SSL_CERT_DIR: '/nonexistent' }];
  const [system, ...others] = await Promise.all([{}, file, folder, { ...file, ...folder }].map(count));
  assert.deepEqual(others, [system + 1, system, 1]);
});
