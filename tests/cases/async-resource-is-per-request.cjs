// executionAsyncResource() and executionAsyncId() differ for each HTTP request, so state kept on them does not leak between clients.
const { createHook, executionAsyncResource, executionAsyncId } = require('node:async_hooks');
const http = require('node:http');
const user = Symbol('user');
createHook({
  init(_id, _type, _trigger, resource) {
    resource[user] = executionAsyncResource()[user];
  },
}).enable();
const ids = new Set();
const server = http
  .createServer((req, res) => {
    ids.add(executionAsyncId());
    if (req.headers.user) executionAsyncResource()[user] = req.headers.user;
    setTimeout(() => res.end(`${executionAsyncResource()[user]}`), 5);
  })
  .listen(0, '127.0.0.1', async () => {
    for (const headers of [{ user: 'first' }, {}, { user: 'third' }, {}]) {
      await new Promise((done) =>
        http.get({ host: '127.0.0.1', port: server.address().port, headers, agent: false }, (res) => {
          res.on('data', (d) => console.log('sent', headers.user, 'served as', `${d}`)).on('end', done);
        }),
      );
    }
    console.log('distinct ids', ids.size);
    server.close();
  });
