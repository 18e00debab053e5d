// Prints the median time, in microseconds, from `new Worker()` to the worker's first message.
const { once } = require('node:events');
const { isMainThread, parentPort, Worker } = require('node:worker_threads');

async function main() {
  const times = [];
  while (times.length < 11) {
    const began = performance.now();
    const worker = new Worker(__filename);
    worker.once('message', () => times.push(performance.now() - began));
    await once(worker, 'exit');
  }
  console.log(`${Math.round(times.sort((a, b) => a - b)[5] * 1000)}`);
}

if (isMainThread) main();
else parentPort.postMessage('started');
