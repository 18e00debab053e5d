// A function that has read enough ends its pipeline, and a loop that has read all closes its stream.
const { once } = require('node:events');
const { compose, Duplex, PassThrough, Readable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');

const endless = () =>
  new Readable({
    objectMode: true,
    read: function () {
      setImmediate(() => this.push('a'));
    },
  });
const outcomeOf = (work) =>
  work.then(
    () => 'resolved',
    (error) => error.code,
  );

async function takeOne(chunks) {
  for await (const _ of chunks) break;
}

async function* passOne(chunks) {
  for await (const chunk of chunks) return yield chunk;
}

async function* peek(chunks) {
  yield (await chunks[Symbol.asyncIterator]().next()).value;
}

async function* shout(chunks) {
  for await (const chunk of chunks) yield `${chunk}`.toUpperCase();
}

(async () => {
  const uses = {
    'Duplex.from()': (source) => pipeline(source, Duplex.from(takeOne)),
    'compose()': (source) => pipeline(source, compose(new PassThrough(), takeOne)),
    'a generator that leaves its input open': (source) => source.compose(peek).toArray(),
    'a generator': (source) => source.compose(passOne).toArray(),
  };
  for (const [name, use] of Object.entries(uses)) {
    const source = endless();
    console.log(name, await outcomeOf(use(source)), source.destroyed);
  }
  console.log('a short source', await outcomeOf(pipeline(Readable.from(['a', 'b']), Duplex.from(takeOne))));

  const piped = [];
  const first = endless().pipe(Duplex.from(passOne));
  await once(
    first.on('data', (chunk) => piped.push(`${chunk}`)),
    'end',
  );
  console.log('pipe()', piped.join(), first.errored);

  const composed = compose(new PassThrough(), shout);
  await pipeline(Readable.from(['written first']), composed);
  console.log(await text(composed));

  for (const destroyOnReturn of [true, false]) {
    const halfOpen = new Duplex({ read() {}, write() {} }).on('error', () => {});
    halfOpen.push(null);
    for await (const _ of halfOpen.iterator({ destroyOnReturn }));
    console.log('half open', destroyOnReturn, halfOpen.destroyed);
  }
})();
