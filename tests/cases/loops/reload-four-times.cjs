// A fourth reload within --drain succeeds while each earlier loop still serves an event stream.
const http = require('node:http'),
  { spawn } = require('node:child_process');
if (process.argv[2]) {
  const server = http
    .createServer((_req, res) => res.write('data: hello\n\n'))
    .listen(0, '127.0.0.1', () => console.log(server.address().port));
} else {
  const child = spawn(process.execPath, ['--loops=1', __filename, 'server']);
  child.stdout.once('data', async (port) => {
    for (let i = 1; i <= 4; i++) {
      await new Promise((resolve) => setTimeout(resolve, 150));
      await new Promise((resolve) =>
        http.get({ port: parseInt(port, 10), host: '127.0.0.1', agent: false }, (res) =>
          resolve(res.resume().on('error', () => {})),
        ),
      );
      child.kill('SIGHUP');
      console.log(
        i,
        await new Promise((resolve) =>
          child.stderr.on('data', (data) => {
            const found = /reloaded|reload failed/.exec(data);
            if (found) resolve(found[0]);
          }),
        ),
      );
    }
    child.kill('SIGKILL');
  });
}
