// A small TCP write whose callback has fired reaches the peer, though an ordinary SIGTERM ends the process straight afterwards.
const net = require('node:net'),
  fs = require('node:fs'),
  { spawn } = require('node:child_process');
const CLIENTS = 8,
  ROUNDS = 8,
  nap = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
if (process.argv[2]) {
  const sockets = [];
  let confirmed = 0;
  const server = net
    .createServer({ noDelay: true }, (socket) => {
      socket.write('hi;');
      // The nap makes all eight sockets ready in one turn, as on a busy server.
      if (sockets.push(socket) === CLIENTS)
        setTimeout(() => {
          for (const each of sockets) each.write('go;');
          nap(100);
        }, 20);
      socket.on('data', () =>
        socket.write('saved;', () => {
          if (++confirmed === CLIENTS) {
            fs.writeSync(1, 'all written');
            nap(2000);
          }
        }),
      );
    })
    .listen(0, '127.0.0.1', () => fs.writeSync(1, `${server.address().port}`));
} else
  (async () => {
    let lost = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const child = spawn(process.execPath, [__filename, 'server'], { stdio: ['ignore', 'pipe', 'inherit'] });
      const port = +(await new Promise((resolve) => child.stdout.once('data', resolve)));
      child.stdout.once('data', () => child.kill('SIGTERM'));
      await Promise.all(
        Array.from(
          { length: CLIENTS },
          () =>
            new Promise((resolve) => {
              let text = '';
              const client = net.connect(port, '127.0.0.1').on('error', () => {});
              client
                .on('data', (data) => {
                  text += data;
                  if (text === 'hi;go;') client.write('x');
                })
                .on('close', () => {
                  if (!text.endsWith('saved;')) lost++;
                  resolve();
                });
            }),
        ),
      );
    }
    console.log(`confirmed writes lost: ${lost ? 'some' : 'none'}`);
  })();
