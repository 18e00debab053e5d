// --drain finishes the requests in flight of an application that uses node:cluster.
const http = require('node:http'),
  cluster = require('node:cluster'),
  { spawn } = require('node:child_process');
if (!process.argv[2]) {
  const child = spawn(process.execPath, ['--drain=5', __filename, 'server'], { stdio: ['ignore', 'pipe', 'inherit'] });
  child.stdout.once('data', (port) => {
    child.stdout.once('data', () => child.kill('SIGTERM'));
    http
      .get({ port: parseInt(port, 10), host: '127.0.0.1', agent: false }, (res) => console.log(res.resume().statusCode))
      .on('error', (error) => console.log(error.code));
  });
} else if (cluster.isPrimary) cluster.fork();
else {
  const server = http.createServer((_req, res) => {
    console.log('started');
    setTimeout(() => res.end(), 1500);
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
}
