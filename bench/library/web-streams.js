// Web streams, and their adapters to Node's.

const { Readable, Writable } = require('node:stream');
const { text } = require('node:stream/consumers');
const { pipeline } = require('node:stream/promises');

const COUNT = 100;
const CHUNK = new Uint8Array(1024).fill(97);
const LINE = 'data: {"id":1234,"text":"a few words"}\n\n';

/** Makes COUNT chunks, one for each pull. */
function source(make = () => CHUNK, type = undefined) {
  let left = COUNT;
  return new ReadableStream({
    type,
    pull(controller) {
      controller.enqueue(make());
      if (--left === 0) controller.close();
    },
  });
}

async function countByPipe(stream) {
  let count = 0;
  await stream.pipeTo(new WritableStream({ write: () => void count++ }));
  return count;
}

async function countByReads(reader, makeView = () => undefined) {
  let count = 0;
  while (!(await reader.read(makeView())).done) count++;
  return count;
}

const relay = () => new TransformStream({ transform: (chunk, controller) => controller.enqueue(chunk) });
const perChunk = (run) => () => ({ run, isAsync: true, batch: COUNT, check: (count) => count === COUNT });

module.exports = {
  'new ReadableStream, one chunk, read': () => ({
    run() {
      const start = (controller) => {
        controller.enqueue(CHUNK);
        controller.close();
      };
      return countByReads(new ReadableStream({ start }).getReader());
    },
    isAsync: true,
    check: (count) => count === 1,
  }),
  'new TransformStream': () => ({ run: relay, isAsync: true, check: (stream) => !stream.readable.locked }),
  'web stream, read(), a chunk': perChunk(() => countByReads(source().getReader())),
  'web stream, for await, a chunk': perChunk(async () => {
    let count = 0;
    for await (const chunk of source()) count += chunk.length / CHUNK.length;
    return count;
  }),
  'web stream, write(), a chunk': perChunk(async () => {
    let count = 0;
    const writer = new WritableStream({ write: () => void count++ }).getWriter();
    for (let i = 0; i < COUNT; i++) await writer.write(CHUNK);
    return count;
  }),
  'web stream, pipeTo(), a chunk': perChunk(() => countByPipe(source())),
  'web stream, three transforms, a chunk': perChunk(() =>
    countByPipe(source().pipeThrough(relay()).pipeThrough(relay()).pipeThrough(relay())),
  ),
  'web stream, tee(), a chunk': perChunk(async () => Math.min(...(await Promise.all(source().tee().map(countByPipe))))),
  'web stream of bytes, a chunk': perChunk(() => countByPipe(source(() => CHUNK.slice(), 'bytes'))),
  'web stream, encoded and decoded, a line': perChunk(async () => {
    const lines = source(() => LINE).pipeThrough(new TextEncoderStream());
    return (await text(lines.pipeThrough(new TextDecoderStream()))).length / LINE.length;
  }),
  'web stream into a Writable, a chunk': perChunk(async () => {
    let count = 0;
    const write = (_chunk, _encoding, done) => {
      count++;
      done();
    };
    await pipeline(source(), new Writable({ write }));
    return count;
  }),
  'Readable.fromWeb() and toWeb(), a chunk': perChunk(() =>
    countByPipe(Readable.toWeb(Readable.fromWeb(source(), { objectMode: true }))),
  ),
};
