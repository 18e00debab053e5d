// An https request to a port that speaks plain HTTP fails with EPROTO, which callers test for to retry or fall back.
const http = require('node:http'),
  https = require('node:https');
const server = http.createServer().listen(0, '127.0.0.1', () => {
  https.get({ host: '127.0.0.1', port: server.address().port }).on('error', (error) => {
    console.log(error.code, /wrong version number|packet length too long/.test(error.message));
    server.close();
  });
});
