const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { Messages } = require('../../../hostile/messages');
const { BEHIND, requests, responses } = require('../../../hostile/witness');
const { fetchFrom, serve } = require('../../support/http');

const bodies = (notes) => notes.flatMap(({ body }) => body ?? []);

/** Checks each flaw in a few spellings, cut at a random place, with a good message behind it. */
async function forEachFlaw(kind, observe, check) {
  const messages = new Messages(kind === 'requests', 1);
  const flaws = [...messages.flaws, ...messages.flaws];
  const inputs = flaws.map(({ apply }) => messages.make(apply) + BEHIND[kind]);
  const results = await Array.fromAsync(observe(inputs.map((input) => messages.split(input))));
  assert.equal(results.length, flaws.length);
  for (const [index, result] of results.entries())
    check(result, `${flaws[index].flaw} in ${JSON.stringify(inputs[index])}`);
}

test('a well-formed request is served in any spelling, and so is the one behind it', async () => {
  const messages = new Messages(true, 2);
  const connections = Array.from({ length: 60 }, () => messages.split(messages.make() + BEHIND.requests));
  for await (const { notes } of requests(connections)) assert.deepEqual(bodies(notes), ['hello', '']);
});

test('a flawed request is refused, and nothing behind it is served', async () => {
  await forEachFlaw('requests', requests, ({ notes, answer }, what) => {
    assert.deepEqual(bodies(notes), [], what);
    assert(notes.length <= 1 && notes[0]?.head !== 'GET /behind', what);
    // A reset may overtake the answer, since the server closes with bytes unread.
    assert.match(answer, /^(HTTP\/1\.1 400 (?!.*HTTP\/).*)?$/s, what);
  });
});

test('nothing is served behind a request that closes, or sent ahead of an upgrade that is declined', async () => {
  const upgrade = 'POST / HTTP/1.1\r\nHost: a\r\nConnection: upgrade\r\nUpgrade: a\r\n';
  const inputs = [
    `${upgrade}\r\n`,
    `${upgrade}Content-Length: 1\r\n\r\na`,
    'POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n',
    'POST / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nConnection: close\r\n\r\n',
  ];
  for await (const { notes } of requests(inputs.map((input) => [input + BEHIND.requests])))
    assert.deepEqual(
      notes.map(({ head }) => head),
      ['POST /'],
    );
});

test('a client that waits for its upgrade to be declined keeps its connection', async (t) => {
  const server = await serve(t, (request, response) => response.end(`${request.socket.remotePort}`));
  const options = { agent: new http.Agent({ keepAlive: true }), headers: { connection: 'upgrade', upgrade: 'h2c' } };
  assert.equal((await fetchFrom(server, options)).body, (await fetchFrom(server, options)).body);
});

test('a well-formed response is read in any spelling', async () => {
  const messages = new Messages(false, 2);
  const connections = Array.from({ length: 60 }, () => messages.split(messages.make()));
  for await (const { notes, errors } of responses(connections))
    assert.deepEqual([bodies(notes), errors], [['hello'], []]);
});

test('a status under 100 is a final one, so its body is not dropped for what follows', async () => {
  const odd = 'HTTP/1.1 099 Odd\r\nContent-Length: 5\r\n\r\nhello';
  const [{ notes }] = await Array.fromAsync(responses([[odd + BEHIND.responses]]));
  assert.deepEqual(bodies(notes), ['hello']);
});

test('a flawed response is an error, and nothing behind it is read', async () => {
  await forEachFlaw('responses', responses, ({ notes, errors }, what) => {
    assert.deepEqual(bodies(notes), [], what);
    assert.match(errors.join(), /^HPE_\w+$/, what);
  });
});

test('a response that nobody asked for is never the answer to the next request', async (t) => {
  const answer = 'HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nreal';
  const server = net.createServer((socket) =>
    socket.on('error', () => {}).on('data', () => socket.write(answer + BEHIND.responses)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => server.close() && agent.destroy());
  const target = { host: '127.0.0.1', port: server.address().port };
  const all = await Promise.all([1, 2, 3].map(() => fetchFrom({ target }, { agent })));
  assert.deepEqual(
    all.map(({ body }) => body),
    ['real', 'real', 'real'],
  );
});
