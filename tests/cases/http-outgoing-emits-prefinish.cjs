// Requests and responses emit the documented 'prefinish' once they have been handed to the socket, before 'finish'.
const http = require('node:http');
const watch = (message) => {
  const seen = [];
  for (const name of ['prefinish', 'finish']) message.on(name, () => seen.push(name));
  return seen;
};
let ofResponse;
const server = http
  .createServer((_req, res) => {
    ofResponse = watch(res);
    res.end('ok');
  })
  .listen(0, '127.0.0.1', () => {
    const req = http.request({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) =>
      res.resume().on('end', () => {
        console.log('request', ofRequest.join());
        console.log('response', ofResponse.join());
        server.close();
      }),
    );
    const ofRequest = watch(req);
    req.end();
  });
