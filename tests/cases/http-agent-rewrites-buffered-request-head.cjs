// An agent that connects late can rewrite the head of an ended request through outputData, as HTTP proxy agents do.
const http = require('node:http');
const net = require('node:net');
const proxy = http.createServer((req, res) => {
  let body = '';
  req
    .on('data', (d) => (body += d))
    .on('end', () => {
      console.log('proxy got', req.method, req.url, req.headers['proxy-authorization'], body);
      res.end();
    });
});
class ViaProxy extends http.Agent {
  addRequest(req) {
    setImmediate(() => {
      req.path = `http://origin.invalid${req.path}`;
      req._header = null;
      req.setHeader('Proxy-Authorization', 'Basic dGVzdA==');
      req._implicitHeader();
      const queued = req.outputData?.[0];
      if (queued) queued.data = req._header + queued.data.slice(queued.data.indexOf('\r\n\r\n') + 4);
      req.onSocket(net.connect(proxy.address().port, '127.0.0.1'));
    });
  }
}
const send = (method, body) =>
  new Promise((done) =>
    http
      .request({ host: '127.0.0.1', port: proxy.address().port, path: '/a?b', method, agent: new ViaProxy() }, (res) =>
        res.resume().on('end', done),
      )
      .end(body),
  );
proxy.listen(0, '127.0.0.1', async () => {
  await send('GET');
  await send('POST', 'hello');
  proxy.close();
});
