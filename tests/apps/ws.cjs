// WebSockets with permessage-deflate: manual upgrade, fragments, ping, streams, limits.
const assert = require('node:assert/strict');
const http = require('node:http');
const { randomBytes } = require('node:crypto');
const { once } = require('node:events');
const { WebSocket, WebSocketServer, createWebSocketStream } = require('ws');

async function main() {
  const wss = new WebSocketServer({ noServer: true, maxPayload: 1 << 20, perMessageDeflate: { threshold: 0 } });
  const server = http.createServer().listen(0, '127.0.0.1');
  const serverErrors = [];
  let wire;
  server.on('upgrade', (req, socket, head) => {
    if (req.url !== '/feed') return socket.end('HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n');
    wire = socket;
    wss.handleUpgrade(req, socket, head, (peer) => {
      peer.on('message', (data, binary) => peer.send(data, { binary }));
      peer.on('error', (err) => serverErrors.push(err.code));
    });
  });
  await once(server, 'listening');
  const url = `ws://127.0.0.1:${server.address().port}`;
  async function open() {
    const ws = new WebSocket(`${url}/feed`, ['quotes.v1']);
    await once(ws, 'open');
    return ws;
  }

  const ws = await open();
  assert.equal(ws.protocol, 'quotes.v1');
  assert.match(ws.extensions, /permessage-deflate/);

  // Several messages share one compression context, and are small on the wire.
  const text = '{"symbol":"€UR","price":1.08}'.repeat(10_000);
  for (let i = 0; i < 3; i++) {
    ws.send(text);
    const [data, binary] = await once(ws, 'message');
    assert.ok(String(data) === text && !binary);
  }
  assert.ok(wire.bytesRead > 0 && wire.bytesRead < 20_000, `${wire.bytesRead} bytes on the wire`);

  ws.send('frag', { fin: false });
  ws.send('ments', { fin: true });
  assert.equal(String((await once(ws, 'message'))[0]), 'fragments');
  ws.ping('beat');
  assert.equal(String((await once(ws, 'pong'))[0]), 'beat');
  ws.close(4000, 'done');
  assert.deepEqual((await once(ws, 'close')).map(String), ['4000', 'done']);

  // Two megabytes through the stream interface come back in order.
  const streamed = await open();
  const stream = createWebSocketStream(streamed);
  const payload = randomBytes(2 << 20);
  for (let at = 0; at < payload.length; at += 1 << 16) stream.write(payload.subarray(at, at + (1 << 16)));
  const echoed = [];
  let size = 0;
  for await (const chunk of stream) {
    echoed.push(chunk);
    size += chunk.length;
    if (size === payload.length) streamed.close();
  }
  assert.ok(Buffer.concat(echoed).equals(payload));

  // The size limit applies to the inflated message.
  const greedy = await open();
  greedy.send(Buffer.alloc(4 << 20));
  assert.equal((await once(greedy, 'close'))[0], 1009);
  assert.deepEqual(serverErrors, ['WS_ERR_UNSUPPORTED_MESSAGE_LENGTH']);

  await assert.rejects(once(new WebSocket(`${url}/private`), 'open'), /Unexpected server response: 403/);

  wss.close();
  await once(server.close(), 'close');
}

main().then(() => console.log('ok ws'));
