// An HTTP/2 session outlives 900 calls (under streamResetBurst) that the client cancels while their replies are on the way, as gRPC deadlines do.
const http2 = require('node:http2'),
  net = require('node:net');
const CALLS = 900;
// A relay that adds 5 ms each way, as a network does.
const lag = (from, to) => from.on('data', (data) => setTimeout(() => to.write(data), 5)).on('error', () => {});
const server = http2
  .createServer()
  .on('stream', (stream) => {
    stream.on('error', () => {}).on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 }));
    stream.respond({}, { waitForTrailers: true });
    stream.end('reply');
  })
  .listen(0, '127.0.0.1', () => {
    const relay = net
      .createServer({ noDelay: true }, (near) => {
        const far = net.connect({ port: server.address().port, host: '127.0.0.1', noDelay: true });
        lag(near, far);
        lag(far, near);
      })
      .listen(0, '127.0.0.1', async () => {
        const session = http2
          .connect(`http://127.0.0.1:${relay.address().port}`)
          .on('error', (error) => console.log('session error:', error.message));
        await new Promise((resolve) => session.on('remoteSettings', resolve));
        let calls = 0;
        await Promise.all(
          Array.from({ length: 10 }, async () => {
            while (calls++ < CALLS && !session.destroyed)
              await new Promise((resolve) => {
                const call = session
                  .request()
                  .on('error', () => {})
                  .on('close', resolve)
                  .resume();
                setTimeout(() => call.close(http2.constants.NGHTTP2_CANCEL), 3);
              });
          }),
        );
        setTimeout(() => {
          console.log(session.destroyed ? 'the session is dead' : 'the session is alive');
          process.exit();
        }, 100);
      });
  });
