// axios, got and undici, whose global dispatcher governs the built-in fetch.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { gzipSync } from 'node:zlib';
import axios from 'axios';
import got from 'got';
import { MockAgent, request, setGlobalDispatcher } from 'undici';

const server = http
  .createServer((req, res) =>
    req.url === '/r'
      ? res.writeHead(302, { location: '/z' }).end()
      : req.url === '/z'
        ? res.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('zip'))
        : res.end('real'),
  )
  .listen(0, '127.0.0.1');
await once(server, 'listening');
const base = `http://127.0.0.1:${server.address().port}`;
assert.equal((await axios.get(`${base}/r`)).data, 'zip');
const r = await got(`${base}/r`);
assert.equal(r.body, 'zip');
assert.ok(r.timings.phases.total >= 0);
assert.equal(await (await request(base)).body.text(), 'real');
const agent = new MockAgent();
agent.get(base).intercept({ path: '/m' }).reply(200, 'mock');
setGlobalDispatcher(agent);
assert.equal(await (await fetch(`${base}/m`)).text(), 'mock');
server.close();
server.closeAllConnections();
console.log('ok http-clients');
