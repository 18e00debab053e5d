// A compression stream's output, and a signal, arrive in the context of whoever asked for them.
const { AsyncLocalStorage } = require('node:async_hooks');
const { once } = require('node:events');
const zlib = require('node:zlib');

const storage = new AsyncLocalStorage();

(async () => {
  for (const make of ['createGzip', 'createBrotliCompress', 'createZstdCompress']) {
    for (const size of [1, 100_000]) {
      const seen = new Set();
      const stream = storage.run('maker', () => zlib[make]());
      stream.on('data', () => seen.add(storage.getStore()));
      storage.run('writer', () => {
        stream.end(Buffer.alloc(size));
        seen.add(`${storage.getStore()} goes on`);
      });
      await once(stream, 'end');
      console.log(make, size, [...seen].join());
    }
  }

  const alive = setInterval(() => {}, 1000);
  storage.run('application', () =>
    process.once('SIGTERM', () => {
      console.log('SIGTERM', storage.getStore());
      clearInterval(alive);
    }),
  );
  process.kill(process.pid);
})();
