// A profiler that holds each new worker, and lets it go at once, may do so before the worker has begun to wait.
const { once } = require('node:events');
const { Session } = require('node:inspector');
const { Worker } = require('node:worker_threads');

const session = new Session();
session.connect();
session.on('NodeWorker.attachedToWorker', ({ params: { sessionId } }) => {
  const message = JSON.stringify({ id: 1, method: 'Runtime.runIfWaitingForDebugger' });
  session.post('NodeWorker.sendMessageToWorker', { sessionId, message });
});
session.post('NodeWorker.enable', { waitForDebuggerOnStart: true }, async () => {
  for (let i = 0; i < 5; i++) console.log(await once(new Worker('', { eval: true }), 'exit'));
});
