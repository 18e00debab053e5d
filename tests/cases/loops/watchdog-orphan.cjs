// The command that hung a loop in execFileSync does not outlive the loop that --watchdog-kill replaces, and gyre itself.
const http = require('node:http'),
  fs = require('node:fs'),
  { spawn, execFileSync } = require('node:child_process');
if (process.argv[2]) {
  const server = http.createServer(() => execFileSync('sh', ['-c', 'echo $$; exec sleep 6'], { stdio: 'inherit' }));
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));
} else {
  const child = spawn(process.execPath, ['--watchdog-kill=300', __filename, 'server'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  child.stdout.once('data', (port) =>
    setTimeout(() => {
      let pid;
      child.stdout.once('data', (line) => (pid = parseInt(line, 10)));
      http
        .get({ port: parseInt(port, 10), host: '127.0.0.1', agent: false })
        .on('error', () => setTimeout(() => child.kill('SIGTERM'), 300));
      child.on('exit', () => {
        const isAlive = fs.existsSync(`/proc/${pid}`) && !/\) Z/.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
        console.log(`the command is ${isAlive ? 'still running' : 'gone'}`);
        if (isAlive) process.kill(pid);
      });
    }, 200),
  );
}
