const assert = require('node:assert/strict');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');

const CHUNKED = 'POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n';

// hapi logs these, and its users compare the messages.
const CASES = {
  'GET / HT': ['Parse Error', 'HPE_INVALID_EOF_STATE'],
  'POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 10\r\n\r\nab': ['Parse Error', 'HPE_INVALID_EOF_STATE'],
  'GET /a \r\n\r\n': ['Parse Error: Expected HTTP/, RTSP/ or ICE/', 'HPE_INVALID_CONSTANT'],
  // Refused as it arrives, and not for the end of the input.
  [`${CHUNKED}W`]: ['Parse Error: Invalid character in chunk size', 'HPE_INVALID_CHUNK_SIZE'],
  [`${CHUNKED}1\r\na\r\n1W`]: ['Parse Error: Invalid character in chunk size', 'HPE_INVALID_CHUNK_SIZE'],
  [`${CHUNKED}1f;name`]: ['Parse Error', 'HPE_INVALID_EOF_STATE'],
};

for (const [sent, wanted] of Object.entries(CASES)) {
  test(`the clientError for ${JSON.stringify(sent)}`, async (t) => {
    const server = http.createServer().listen(0, '127.0.0.1');
    t.after(() => server.close());
    await once(server, 'listening');
    net.connect(server.address().port, '127.0.0.1').end(sent).resume();
    const [{ message, code }, socket] = await once(server, 'clientError');
    socket.destroy();
    assert.deepEqual([message, code], wanted);
  });
}
