// Built-in promise APIs keep working after the app sets global.Promise to a library, such as Bluebird, that lacks withResolvers.
const Native = Promise;
function Library(executor) {
  this.inner = new Native(executor);
}
// biome-ignore lint/suspicious/noThenProperty: it is a promise library
Library.prototype.then = function (a, b) {
  return Library.resolve(this.inner.then(a, b));
};
Library.prototype.catch = function (b) {
  return this.then(undefined, b);
};
Library.prototype.finally = function (f) {
  return Library.resolve(this.inner.finally(f));
};
Library.resolve = (value) => new Library((resolve) => resolve(value));
Library.reject = (error) => new Library((_, reject) => reject(error));
for (const name of ['all', 'race', 'allSettled', 'any']) Library[name] = (list) => Library.resolve(Native[name](list));
Library.try = (run, ...args) => new Library((resolve) => resolve(run(...args)));
global.Promise = Library;

const fs = require('node:fs');
const events = require('node:events');
const stream = require('node:stream');
const { promisify } = require('node:util');
const checks = {
  'fs.promises.readFile': async () => (await fs.promises.readFile(__filename)).length > 0,
  'fs.promises.stat': async () => (await fs.promises.stat(__filename)).isFile(),
  'promisified execFile': async () =>
    (await promisify(require('node:child_process').execFile)('echo', ['hi'])).stdout.trim(),
  'events.once': async () => {
    const e = new events();
    setImmediate(() => e.emit('x', 1));
    return (await events.once(e, 'x'))[0];
  },
  'events.on': async () => {
    const e = new events();
    setImmediate(() => e.emit('x', 2));
    for await (const [v] of events.on(e, 'x')) return v;
  },
  'timers/promises': () => require('node:timers/promises').setTimeout(1, 'woke'),
  'for await': async () => {
    for await (const v of stream.Readable.from(['a'])) return v;
  },
  'pipeline through a generator': async () => {
    let got;
    await stream.promises.pipeline(
      ['b'],
      stream.Duplex.from(async function* (s) {
        yield* s;
      }),
      async (s) => {
        for await (got of s);
      },
    );
    return `${got}`;
  },
  'finished on a web stream': async () => {
    const s = new ReadableStream({ start: (c) => c.close() });
    await stream.promises.finished(s);
    return 'done';
  },
  'Writable.toWeb': async () => {
    const w = stream.Writable.toWeb(
      new stream.Writable({ highWaterMark: 1, write: (_c, _e, done) => setImmediate(done) }),
    ).getWriter();
    await w.write(Buffer.from('abc'));
    await w.close();
    return 'closed';
  },
};
(async () => {
  for (const [name, check] of Object.entries(checks)) {
    try {
      console.log(name, await check());
    } catch (error) {
      console.log(name, 'threw', error.message);
    }
  }
})();
