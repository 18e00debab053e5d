// A reload keeps the main port open while new code, which has already opened its health port, takes over 5 s to warm up.
const http = require('node:http'),
  fs = require('node:fs'),
  os = require('node:os'),
  { spawn } = require('node:child_process');
if (process.argv[2]) {
  const isNew = fs.existsSync(process.argv[2]);
  http.createServer((_req, res) => res.end('healthy')).listen(0, '127.0.0.1');
  setTimeout(
    () => {
      const main = http.createServer((_req, res) => res.end(isNew ? 'new' : 'old'));
      main.listen(+process.argv[3], '127.0.0.1', () => console.log('up'));
    },
    isNew ? 6800 : 0,
  );
} else {
  const probe = http.createServer().listen(0, '127.0.0.1', () => {
    const { port } = probe.address();
    probe.close(() => run(port));
  });
  const run = (port) => {
    const flag = `${os.tmpdir()}/reload-second-port-${process.pid}`;
    const child = spawn(process.execPath, ['--loops=1', __filename, flag, port], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const get = () =>
      new Promise((resolve) =>
        http
          .get({ port, host: '127.0.0.1', agent: false }, (res) => res.on('data', (d) => resolve(`${d}`)))
          .on('error', (e) => resolve(e.code)),
      );
    child.stdout.once('data', async () => {
      await new Promise((r) => setTimeout(r, 100));
      fs.writeFileSync(flag, '');
      child.kill('SIGHUP');
      const seen = [];
      while (seen.at(-1) !== 'new') {
        const answer = await get();
        if (answer !== seen.at(-1)) seen.push(answer);
        await new Promise((r) => setTimeout(r, 50));
      }
      console.log(seen.join(' -> '));
      fs.unlinkSync(flag);
      child.kill('SIGTERM');
    });
  };
}
