// A client upload written in pieces is chunked only when the caller gave no Content-Length.

import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const server = http.createServer(async (req, res) => {
  const body = await text(req);
  res.end(`length=${req.headers['content-length']} encoding=${req.headers['transfer-encoding']} body=${body}`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

async function upload(label, headers, pieces, last) {
  const req = http.request({ host: '127.0.0.1', port: server.address().port, method: 'PUT', headers, agent: false });
  const answered = once(req, 'response');
  for (const piece of pieces) {
    req.write(piece);
    await sleep(10);
  }
  req.end(last);
  console.log(label, await text((await answered)[0]));
}
await upload('declared:', { 'Content-Length': 7 }, ['red', 'blue']);
await upload('undeclared:', {}, ['red', 'blue']);
await upload('single end:', {}, [], 'crème');
await upload('no body:', {}, []);
server.close();
