// When a request fails on a reused keep-alive socket, its listeners run in its own AsyncLocalStorage context, not an earlier request's.
const http = require('node:http'),
  { AsyncLocalStorage } = require('node:async_hooks');
const user = new AsyncLocalStorage();
const server = http
  .createServer((req, res) => {
    if (req.url === '/reset') req.socket.destroy();
    else if (req.url === '/cut') res.write('half', () => res.destroy());
    else if (req.url === '/') res.end();
  })
  .listen(0, '127.0.0.1', async () => {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    const call = (name, path) =>
      user.run(
        name,
        () =>
          new Promise((resolve) => {
            const say = (event) => () => console.log(`${name}'s ${event} ran as ${user.getStore()}`);
            const req = http.get({ host: '127.0.0.1', port: server.address().port, path, agent, timeout: 300 }, (res) =>
              res.resume().on('error', say('response error')),
            );
            req
              .on('error', say('error'))
              .on('timeout', say('timeout'))
              .on('timeout', () => req.destroy())
              .on('close', () => setImmediate(resolve));
          }),
      );
    await call('alice', '/');
    await call('bob', '/reset');
    await call('alice', '/');
    await call('bob', '/cut');
    await Promise.all([call('alice', '/'), call('bob', '/hang')]);
    agent.destroy();
    server.close();
  });
