// An HTTP/2 body whose connection closes half way is an error to its reader, and never just 'end'. Node 26 takes it for whole.
const http2 = require('node:http2'),
  { pipeline, PassThrough } = require('node:stream');
const readers = {
  events: (req) =>
    new Promise((resolve, reject) =>
      req
        .on('data', () => {})
        .on('end', resolve)
        .on('error', reject),
    ),
  'for await': async (req) => {
    for await (const _chunk of req);
  },
  pipeline: (req) =>
    new Promise((resolve, reject) =>
      pipeline(req, new PassThrough().resume(), (error) => (error ? reject(error) : resolve())),
    ),
};
let socket;
const server = http2.createServer((_req, res) => {
  res.setHeader('content-length', 1000);
  res.write('half');
  setTimeout(() => socket.destroy(), 50);
});
server
  .prependListener('connection', (accepted) => (socket = accepted))
  .listen(0, '127.0.0.1', async () => {
    for (const [name, read] of Object.entries(readers)) {
      const session = http2.connect(`http://127.0.0.1:${server.address().port}`).on('error', () => {});
      console.log(
        `${name}: ${await read(session.request()).then(
          () => 'taken for whole',
          () => 'error',
        )}`,
      );
      session.destroy();
    }
    server.close();
  });
