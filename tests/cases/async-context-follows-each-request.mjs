// Each request keeps its own AsyncLocalStorage value through timers, file reads and client callbacks on one shared keep-alive socket.

import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';

const context = new AsyncLocalStorage();
const server = http.createServer((req, res) => {
  const seen = [`inherited=${context.getStore()}`];
  const note = (where) => seen.push(`${where}=${context.getStore()}`);
  context.run(req.url, () =>
    setTimeout(() => {
      note('timer');
      fs.readFile(import.meta.filename, async () => {
        note('file');
        // biome-ignore lint/suspicious/noThenProperty: a thenable is what is tested
        await { then: (done) => setImmediate(done) };
        note('thenable');
        process.nextTick(() => {
          note('tick');
          res.end(seen.join(' '));
        });
      });
    }, 2),
  );
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const call = (name) =>
  new Promise((done) =>
    context.run(name, () => {
      http.get({ host: '127.0.0.1', port: server.address().port, path: `/${name}`, agent }, (res) => {
        const atResponse = context.getStore();
        let body = '';
        res.on('data', (chunk) => {
          body += chunk;
        });
        res.on('end', () => done(`client response=${atResponse} end=${context.getStore()} | server ${body}`));
      });
    }),
  );
console.log(await call('fresh'));
console.log(await call('reused'));
console.log((await Promise.all([call('ahead'), call('queued')])).join('\n'));
console.log('outside:', context.getStore());
agent.destroy();
server.close();
