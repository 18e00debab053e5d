// An unreferenced server's socket file is removed when the program runs out of work, so that the next run can listen.
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');

if (process.argv[2]) {
  net.createServer().listen(process.argv[2]).unref();
} else {
  using folder = fs.mkdtempDisposableSync(`${os.tmpdir()}/case-`);
  const file = `${folder.path}/app.sock`;
  for (const run of [1, 2])
    console.log(run, spawnSync(process.execPath, [__filename, file]).status, fs.existsSync(file));
}
