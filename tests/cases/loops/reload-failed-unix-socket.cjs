// After a failed reload, "the old code keeps serving" on a Unix socket whose file the application removes before it listens.
const http = require('node:http'),
  fs = require('node:fs'),
  os = require('node:os'),
  { spawn } = require('node:child_process');
const sleep = (ms) => new Promise((r) => setTimeout(r, ms));
if (process.argv[2]) {
  const dir = process.argv[2];
  fs.rmSync(`${dir}/app.sock`, { force: true });
  http
    .createServer((_req, res) => res.end())
    .listen(`${dir}/app.sock`, () => {
      if (fs.existsSync(`${dir}/broken`)) throw new Error('a bad release');
      console.log('up');
    });
} else {
  const dir = fs.mkdtempSync(`${os.tmpdir()}/unix-`);
  const child = spawn(process.execPath, ['--loops=1', __filename, dir], { stdio: ['ignore', 'pipe', 'pipe'] });
  const get = () =>
    new Promise((resolve) =>
      http
        .get({ socketPath: `${dir}/app.sock`, agent: false, signal: AbortSignal.timeout(2000) }, (res) =>
          resolve(res.resume().statusCode),
        )
        .on('error', (e) => resolve(e.name === 'AbortError' ? 'no answer' : e.code)),
    );
  child.stdout.once('data', async () => {
    console.log('before:', await get());
    await sleep(200);
    fs.writeFileSync(`${dir}/broken`, '');
    child.kill('SIGHUP');
    await new Promise((resolve) => child.stderr.on('data', (d) => /old code keeps serving/.test(d) && resolve()));
    console.log('after the failed reload:', await get());
    child.on('exit', () => fs.rmSync(dir, { recursive: true })).kill('SIGTERM');
  });
}
