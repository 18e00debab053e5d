// --watchdog-kill does not count time for which the whole process was frozen (docker pause, a VM migration, a throttled cgroup).
const http = require('node:http'),
  { spawn } = require('node:child_process');
const nap = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms),
  sleep = (ms) => new Promise((r) => setTimeout(r, ms));
if (process.argv[2]) {
  const server = http.createServer((_req, res) => {
    for (let i = 0; i < 40; i++) nap(5);
    res.end('ok');
  }); // 200 ms of work.
  server.listen(0, '127.0.0.1', () => console.log(server.address().port, process.pid));
} else {
  const child = spawn(process.execPath, ['--watchdog-kill=1000', __filename, 'server'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  child.stdout.once('data', async (line) => {
    const [port, pid] = String(line).split(' ').map(Number);
    await sleep(200);
    const answer = new Promise((resolve) =>
      http
        .get({ port, host: '127.0.0.1', agent: false }, (res) => resolve(res.resume().statusCode))
        .on('error', (e) => resolve(e.code)),
    );
    await sleep(50);
    process.kill(pid, 'SIGSTOP');
    await sleep(1200);
    process.kill(pid, 'SIGCONT');
    console.log(await answer);
    child.kill('SIGTERM');
  });
}
