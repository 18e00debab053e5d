const { once } = require('node:events');
const { Worker } = require('node:worker_threads');

/** Starts a worker that calls `main` with the worker_threads module. */
function startWorker(main, options = {}) {
  return new Worker(`(${main})(require('node:worker_threads'))`, { eval: true, ...options });
}

async function nextMessage(source) {
  return (await once(source, 'message'))[0];
}

/** What a worker has said and thrown by the time it ends. */
function outcomeOf(worker) {
  const outcome = { messages: [], errors: [] };
  worker.on('message', (message) => outcome.messages.push(message));
  worker.on('error', (error) => outcome.errors.push(error));
  return new Promise((resolve) => worker.on('exit', (status) => resolve({ ...outcome, status })));
}

module.exports = { nextMessage, outcomeOf, startWorker };
