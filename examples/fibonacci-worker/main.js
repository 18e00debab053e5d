const path = require('node:path');
const { Worker } = require('gyre:worker');

const worker = new Worker(path.join(__dirname, 'fib.js'));

worker.onmessage = (event) => {
  console.log(`fib(${event.data.n}) = ${event.data.result}`);
  worker.terminate();
};

worker.onerror = (event) => {
  console.error(event.message);
  process.exitCode = 1;
};

worker.postMessage(Number(process.argv[2] ?? 30));
