const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const http2 = require('node:http2');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { issue } = require('../../support/certificates');
const { ask, listen } = require('../../support/http2');

async function describe(request, response) {
  response.writeHead(201).end(`${request.httpVersion} ${request.method} ${request.url} ${await text(request)}`);
}

async function curl(...args) {
  const flags = ['--silent', '--show-error', '--noproxy', '*', '--write-out', '|%{http_version} %{http_code}'];
  return (await promisify(execFile)('curl', [...flags, ...args])).stdout;
}

test('curl speaks HTTP/2 with prior knowledge', async (t) => {
  const origin = await listen(t, http2.createServer(describe));
  assert.equal(await curl('--http2-prior-knowledge', '--data', 'é', `${origin}/a?b`), '2.0 POST /a?b é|2 201');
});

test('over TLS, curl gets HTTP/2 or, with allowHTTP1, HTTP/1.1', async (t) => {
  const { key, cert, caFile } = issue({ name: '127.0.0.1' });
  const both = await listen(t, http2.createSecureServer({ key, cert, allowHTTP1: true }, describe), 'https');
  assert.equal(await curl('--http2', '--cacert', caFile, both), '2.0 GET / |2 201');
  assert.equal(await curl('--http1.1', '--cacert', caFile, both), '1.1 GET / |1.1 201');
  const only = await listen(t, http2.createSecureServer({ key, cert }, describe), 'https');
  assert.match(await curl('--no-alpn', '--cacert', caFile, only), /allowHTTP1.*\|1 403$/s);
});

test('the client checks the certificate', async (t) => {
  const { key, cert, ca } = issue({ name: '127.0.0.1' });
  const origin = await listen(t, http2.createSecureServer({ key, cert }, describe), 'https');
  const [error] = await once(http2.connect(origin), 'error');
  assert.equal(error.code, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
  const client = http2.connect(origin, { ca });
  assert.equal((await ask(client)).text, '2.0 GET / ');
  client.close();
});
