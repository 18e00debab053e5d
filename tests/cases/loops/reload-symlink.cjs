// After a deployment moves the `current` symlink that is the working directory, a reload runs the new release.
const fs = require('node:fs'),
  os = require('node:os'),
  http = require('node:http'),
  { spawn } = require('node:child_process');
const root = fs.mkdtempSync(`${os.tmpdir()}/reload-symlink-`);
for (const name of ['v1', 'v2']) {
  fs.mkdirSync(`${root}/${name}`);
  fs.writeFileSync(
    `${root}/${name}/server.js`,
    `const s = require('http').createServer((q, r) => r.end('${name}')).listen(0, '127.0.0.1', () => console.log(s.address().port));`,
  );
}
fs.symlinkSync('v1', `${root}/current`);
const child = spawn(process.execPath, ['--loops=1', 'server.js'], {
  cwd: `${root}/current`,
  env: { ...process.env, PWD: `${root}/current` },
});
const get = (port) =>
  new Promise((resolve) =>
    http.get({ port, host: '127.0.0.1', agent: false }, (res) => res.on('data', (d) => resolve(`${d}`))),
  );
child.stdout.once('data', async (port) => {
  console.log('before', await get(+port));
  fs.symlinkSync('v2', `${root}/next`);
  fs.renameSync(`${root}/next`, `${root}/current`);
  setTimeout(() => child.kill('SIGHUP'), 100);
  await new Promise((resolve) => child.stderr.on('data', (d) => /reloaded/.test(d) && resolve()));
  console.log('after "reloaded"', await get(+port));
  child.kill('SIGTERM');
  child.on('exit', () => fs.rmSync(root, { recursive: true }));
});
