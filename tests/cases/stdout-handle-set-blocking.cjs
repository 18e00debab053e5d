// A piped stdout has _handle.setBlocking, after which a large write is complete when it returns.
const { spawn } = require('node:child_process');
if (process.argv[2]) {
  if (process.stdout._handle) process.stdout._handle.setBlocking(true);
  process.stdout.write(Buffer.alloc(1 << 20, 'x'));
  process.kill(process.pid, 'SIGKILL');
} else {
  const child = spawn(process.execPath, [__filename, 'child'], { stdio: ['ignore', 'pipe', 'inherit'] });
  let size = 0;
  child.stdout.on('data', (d) => (size += d.length));
  child.on('close', (code, signal) => console.log(code, signal, size));
}
