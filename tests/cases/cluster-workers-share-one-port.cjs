// Cluster workers listening on port 0 share one port, both get connections, and disconnect retires one while the other keeps serving.
const cluster = require('node:cluster');
const { once } = require('node:events');
const http = require('node:http');

async function main() {
  const workers = [cluster.fork(), cluster.fork()];
  const [first, second] = await Promise.all(workers.map(async (w) => (await once(w, 'listening'))[0].port));
  console.log('same port:', first === second);
  async function whoAnswers(requests) {
    const ids = new Set();
    while (requests--) {
      const [res] = await once(http.get({ host: '127.0.0.1', port: second, agent: false }), 'response');
      ids.add((await res.toArray()).join(''));
    }
    return [...ids].sort().join();
  }
  async function retire(worker) {
    const [code, signal] = await once(worker.disconnect(), 'exit');
    console.log('worker', worker.id, 'exit', code, signal, 'planned', worker.exitedAfterDisconnect);
  }
  console.log('answered by', await whoAnswers(30));
  await retire(workers[0]);
  console.log('answered by', await whoAnswers(5));
  await retire(workers[1]);
}
if (cluster.isPrimary) main();
else http.createServer((_req, res) => res.end(String(cluster.worker.id))).listen(0, '127.0.0.1');
