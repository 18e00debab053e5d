// SIGUSR1 with no listener, as a log rotation script or a debugging tool may send, leaves a server running.
const { fork } = require('node:child_process');
if (process.send) {
  process.debugPort = 0;
  process.on('message', () => process.exit(0));
  process.send('ready');
} else {
  const child = fork(__filename, { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  child.on('message', () => {
    child.kill('SIGUSR1');
    setTimeout(() => child.connected && child.send('stop'), 300);
  });
  child.on('exit', (code, signal) => console.log(code, signal));
}
