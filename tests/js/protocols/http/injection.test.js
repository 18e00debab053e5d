// No interface lets CR or LF into a head or a trailer.

const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const http2 = require('node:http2');
const { PassThrough } = require('node:stream');
const { test } = require('node:test');
const { ask, pair } = require('../../support/http2');

const BREAKS = ['\r\n', '\r', '\n', '\0'];
// Their low bytes are CR and LF.
const WIDE_BREAK = '\u010d\u010a';

/** Passes the first check, and is bad from then on. */
function changing(bad) {
  let reads = 0;
  return { toString: () => (reads++ === 0 ? 'good' : bad) };
}

function assertAllThrow(uses, breaks, makeSubject) {
  for (const use of uses) {
    for (const bad of breaks.flatMap((end) => [`a${end}Injected: 1`, `a${end}b`])) {
      const code = /^ERR_(INVALID_(CHAR|HTTP_TOKEN|ARG_VALUE)|UNESCAPED_CHARACTERS|HTTP2_INVALID_PSEUDOHEADER)$/;
      assert.throws(() => use(bad, makeSubject()), { code }, `${use} with ${JSON.stringify(bad)}`);
    }
  }
}

/** Every form that a set of fields can take, with `bad` in a name or a value. */
const FORMS = [
  (bad) => ({ a: bad }),
  (bad) => ({ [bad]: 'a' }),
  (bad) => ({ a: ['good', bad] }),
  (bad) => ({ cookie: ['good', bad] }),
  (bad) => ({ a: { toString: () => bad } }),
  (bad) => ['a', bad],
  (bad) => [bad, 'a'],
];
const PAIRS = (bad) => [['a', bad]];
const inEachForm = (use, forms) =>
  forms.map((form) =>
    Object.assign((bad, subject) => use(subject, form(bad)), { toString: () => `${use} of ${form}` }),
  );

const SETTERS = [
  (bad, message) => message.setHeader('a', bad),
  (bad, message) => message.setHeader(bad, 'a'),
  (bad, message) => message.appendHeader('a', bad),
];

const OUTGOING = [
  ...SETTERS,
  (bad, message) => message.setHeader('a', ['good', bad]),
  (bad, message) => message.setHeaders(new Map([['a', bad]])),
  (bad, message) => message.setHeaders(new Map([['set-cookie', bad]])),
  (bad, message) => message.setHeader('a', changing(bad)).end(),
  (bad, message) => message.setHeader('a', ['good']).getHeader('a').push(bad) && message.end(),
  (bad, message) => message.addTrailers({ a: changing(bad) }),
  ...inEachForm((message, fields) => message.addTrailers(fields), [...FORMS, PAIRS]),
];

test('an HTTP/1 response', () => {
  const uses = [
    ...OUTGOING,
    (bad, response) => response.writeHead(200, bad),
    (bad, response) => Object.assign(response, { statusMessage: bad }).end(),
    (bad, response) => Object.assign(response, { statusMessage: [bad] }).write('a'),
    (bad, response) => response.writeEarlyHints({ link: `<${bad}>` }),
    (bad, response) => response.writeEarlyHints({ link: ['</a>', `</b>;${bad}`] }),
    (bad, response) => response.writeEarlyHints({ link: '</a>', b: bad }),
    (bad, response) => response.writeEarlyHints({ link: '</a>', [bad]: 'b' }),
    ...inEachForm((response, fields) => response.writeHead(200, fields), [...FORMS, PAIRS]),
    ...inEachForm((response, fields) => response.setHeader('b', 'c').writeHead(200, 'OK', fields), [...FORMS, PAIRS]),
    ...inEachForm((response, fields) => response.writeInformation(102, fields), FORMS),
  ];
  assertAllThrow(uses, [...BREAKS, WIDE_BREAK], () => new http.ServerResponse({ method: 'GET' }));
});

test('an HTTP/1 request', () => {
  const request = (options) => http.request({ createConnection: () => new PassThrough(), ...options });
  const uses = [
    ...OUTGOING,
    (bad) => request({ method: bad }),
    (bad) => request({ path: `/${bad}` }),
    (bad) => request({ host: bad }),
    (bad, made) => Object.assign(made, { path: `/${bad}` }),
    (bad, made) => Object.assign(made, { method: bad }).end(),
    ...inEachForm((_, headers) => request({ headers }), [...FORMS, PAIRS]),
  ];
  assertAllThrow(uses, [...BREAKS, WIDE_BREAK], request);
});

test('HTTP/2, whose session goes on', async (t) => {
  const { server, client } = await pair(t, (stream) => t.after(() => stream.destroy()));
  const requestUses = [
    ...[':method', ':path', ':authority', ':scheme'].map((name) => (bad) => client.request({ [name]: bad })),
    ...inEachForm((_, fields) => client.request(fields), FORMS),
  ];
  assertAllThrow(requestUses, BREAKS, () => {});

  const answer = ask(client);
  const [stream] = await once(server, 'stream');
  const responseUses = [
    ...inEachForm((_, fields) => stream.respond(fields), FORMS),
    (bad) => stream.additionalHeaders({ ':status': 103, a: bad }),
    (bad) => stream.pushStream({ ':path': bad }, assert.fail),
    (bad) => stream.session.altsvc(bad, stream.id),
    ...SETTERS,
    (bad, response) => response.setTrailer('a', bad),
    (bad, response) => response.addTrailers({ a: bad }),
    (bad, response) => response.writeHead(200, { a: bad }),
    (bad, response) => response.writeHead(200, ['a', bad]),
    (bad, response) => response.setHeader('a', changing(bad)).setHeader('b', [bad]).writeHead(200),
    (bad, response) => response.writeEarlyHints({ link: '</a>', b: bad }),
  ];
  stream.setMaxListeners(0);
  assertAllThrow(responseUses, BREAKS, () => new http2.Http2ServerResponse(stream));

  stream.removeAllListeners('wantTrailers').respond({}, { waitForTrailers: true });
  await once(stream.end('ok'), 'wantTrailers');
  assertAllThrow([(bad) => stream.sendTrailers({ a: bad })], BREAKS, () => {});
  stream.sendTrailers({});
  assert.equal((await answer).text, 'ok');
});
