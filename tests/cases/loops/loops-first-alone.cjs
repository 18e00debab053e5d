// "The first loop starts alone", even when it spends two seconds on a database migration before it listens.
const fs = require('node:fs'),
  os = require('node:os'),
  { spawn } = require('node:child_process');
if (process.argv[2]) {
  const lock = process.argv[2];
  if (fs.existsSync(lock) && fs.readFileSync(lock, 'utf8') === 'running')
    console.log('a second migration began during the first');
  const listen = () =>
    require('node:http')
      .createServer()
      .listen(0, '127.0.0.1', () => console.log('listening'));
  if (fs.existsSync(lock)) listen();
  else {
    fs.writeFileSync(lock, 'running');
    setTimeout(() => {
      fs.writeFileSync(lock, 'done');
      listen();
    }, 2000);
  }
} else {
  const lock = `${os.tmpdir()}/first-alone-${process.pid}`;
  const child = spawn(process.execPath, ['--loops=2', __filename, lock], { stdio: ['ignore', 'pipe', 'ignore'] });
  let text = '';
  child.stdout.on('data', (data) => {
    text += data;
    if (text.split('listening').length === 3) child.kill('SIGTERM');
  });
  child.on('close', () => {
    process.stdout.write(text);
    fs.rmSync(lock);
  });
}
