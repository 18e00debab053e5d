// A program that freezes the global object can still fetch, and a failure in its 'exit' listener is not lost.
const { spawnSync } = require('node:child_process');
const http = require('node:http');

const { status, stderr } = spawnSync(process.execPath, [
  '-e',
  'process.on("exit", async () => { throw new Error("lost") })',
]);
console.log(status, stderr.includes('Error: lost'));

Object.freeze(globalThis);
const server = http
  .createServer((_, res) => res.end('fetched'))
  .listen(0, '127.0.0.1', async () => {
    const get = async () => (await fetch(`http://127.0.0.1:${server.address().port}`)).text();
    console.log(await get(), typeof WebSocket, typeof (await import('node:http')).get, await get());
    server.close();
  });
