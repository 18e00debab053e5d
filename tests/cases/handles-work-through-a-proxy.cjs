// Timers, watchers, workers, file handles and blobs still work when reached through a Proxy, as reactive stores hand them back.
const fs = require('node:fs');
const { Worker } = require('node:worker_threads');
const wrapped = (object) => new Proxy(object, {});
const checks = {
  clearTimeout: () => {
    const timer = setTimeout(() => {}, 50);
    clearTimeout(wrapped(timer));
  },
  'interval.unref': () => {
    const timer = setInterval(() => {}, 50);
    try {
      wrapped(timer).unref();
    } finally {
      clearInterval(timer);
    }
  },
  clearImmediate: () => clearImmediate(wrapped(setImmediate(() => {}))),
  'watcher.close': () => {
    const watcher = fs.watch(__filename);
    try {
      wrapped(watcher).close();
    } finally {
      watcher.close();
    }
  },
  'worker.postMessage': () => wrapped(new Worker('', { eval: true })).postMessage(1),
  'handle.stat': async () => {
    await using handle = await fs.promises.open(__filename);
    await wrapped(handle).stat();
  },
  'file.text': () => wrapped(new File(['a'], 'a.txt')).text(),
};
(async () => {
  for (const [name, check] of Object.entries(checks)) {
    try {
      await check();
      console.log(name, 'ok');
    } catch (error) {
      console.log(name, 'threw', error.name);
    }
  }
})();
