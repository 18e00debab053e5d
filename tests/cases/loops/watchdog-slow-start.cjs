// --watchdog-kill "leaves alone a loop that is still starting": one that awaits its database for over a second, then works, then listens.
const { spawn } = require('node:child_process');
if (process.argv[2]) {
  setTimeout(() => {
    // The database has connected.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000); // Modules and templates load.
    require('node:http')
      .createServer()
      .listen(0, '127.0.0.1', () => console.log('listening'));
  }, 1200);
} else {
  const child = spawn(process.execPath, ['--watchdog-kill=500', __filename, 'server'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  child.stdout.once('data', (line) => {
    process.stdout.write(line);
    child.kill('SIGTERM');
  });
  child.on('exit', (status) => console.log('exit', status));
}
