const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const http2 = require('node:http2');
const { Readable } = require('node:stream');
const { finished, pipeline } = require('node:stream/promises');
const { test } = require('node:test');
const { listen } = require('../../support/http2.js');

/** Sends a request, and returns it with the response that the server has for it. */
async function exchange(t, headers) {
  const server = http2.createServer();
  const client = http2.connect(await listen(t, server));
  t.after(() => client.destroy());
  const request = client.request(headers).resume();
  const [, response] = await once(server, 'request');
  return { client, request, response };
}

const HEAD = { ':method': 'HEAD' };

test('a pipeline into the response to HEAD succeeds, though its stream ends with the headers', async (t) => {
  for (const startsLate of [false, true]) {
    const { request, response } = await exchange(t, HEAD);
    const events = [];
    for (const name of ['finish', 'close']) response.on(name, () => events.push(name));
    const answered = once(request, 'response');
    if (startsLate) await once(response.writeHead(200).stream, 'close');
    await pipeline(fs.createReadStream(__filename, { highWaterMark: 100 }), response);
    assert.equal((await answered)[0][':status'], 200);
    assert.deepEqual(events, ['finish', 'close']);
  }
});

test('an endless source for the response to HEAD leaves the loop free', async (t) => {
  const { client, request, response } = await exchange(t, HEAD);
  function* rows() {
    for (;;) yield 'row';
  }
  const piped = pipeline(Readable.from(rows()), response);
  await once(request, 'response');
  client.destroy();
  await assert.rejects(piped, { code: 'ERR_STREAM_PREMATURE_CLOSE' });
});

test('a response to HEAD that is never ended closes with destroy(), or with its session', async (t) => {
  for (const ending of ['response', 'client']) {
    const parts = await exchange(t, HEAD);
    await once(parts.response.writeHead(200).stream, 'close');
    parts[ending].destroy();
    await once(parts.response, 'close');
    assert.equal(parts.response.writableEnded, false);
  }
});

test('a pipeline that starts after the client has cancelled fails, and closes its source', async (t) => {
  const { request, response } = await exchange(t);
  request.close(http2.constants.NGHTTP2_CANCEL);
  await once(response, 'close');
  const file = fs.createReadStream(__filename);
  await assert.rejects(pipeline(file, response), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
  assert.equal(file.destroyed, true);
  await assert.rejects(finished(response), { code: 'ERR_STREAM_PREMATURE_CLOSE' });
});

test('finished() succeeds for a response that was sent in full and has closed', async (t) => {
  const { response } = await exchange(t);
  await once(response.end('whole'), 'close');
  assert.equal(await finished(response), undefined);
});
