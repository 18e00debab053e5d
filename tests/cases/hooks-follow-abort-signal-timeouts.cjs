// As cls-hooked does, this carries a context from each resource to those that it starts.
const { createHook, executionAsyncId } = require('node:async_hooks');

const contexts = new Map();
createHook({ init: (id) => contexts.set(id, contexts.get(executionAsyncId())) }).enable();

const names = ['first', 'second', 'third'];
const keepAlive = setInterval(() => {}, 1000);
const signals = [];
for (const name of names) {
  setImmediate(() => {
    contexts.set(executionAsyncId(), name);
    const signal = AbortSignal.timeout(5);
    signals.push(signal);
    signal.addEventListener('abort', () => {
      console.log(name, contexts.get(executionAsyncId()));
      if (name === names.at(-1)) clearInterval(keepAlive);
    });
  });
}
