// A stream that is destroyed after its end has come was cut short only if something was left unread.
const { Readable } = require('node:stream');
const { finished } = require('node:stream/promises');
const { setImmediate: turn } = require('node:timers/promises');

const readers = {
  finished: (stream) => finished(stream),
  async 'for await'(stream) {
    for await (const _ of stream);
  },
};

(async () => {
  for (const [name, read] of Object.entries(readers)) {
    for (const last of [[null], ['unread', null], []]) {
      const stream = new Readable({ read() {} });
      const outcome = read(stream).catch((error) => error.code);
      await turn();
      for (const chunk of last) stream.push(chunk);
      stream.destroy();
      console.log(name, JSON.stringify(last), (await outcome) ?? 'whole');
    }
  }
})();
