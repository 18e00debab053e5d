// Short log lines (200 bytes, far under PIPE_BUF) from two loops stay whole on one pipe with a slow reader. Node's cluster fails this too.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
if (process.argv[2] === 'read') {
  const buffer = Buffer.alloc(8192);
  let text = '';
  for (let count = fs.readSync(0, buffer); count > 0; count = fs.readSync(0, buffer)) {
    text += buffer.toString('latin1', 0, count);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8);
  }
  const lines = text.trimEnd().split('\n');
  console.log(
    `${lines.length} lines, ${lines.every((line) => /^\{"pid":\d+,"text":"x{170}"\}$/.test(line)) ? 'none' : 'some'} torn`,
  );
} else if (process.argv[2]) {
  const server = require('node:net').createServer().listen(0, '127.0.0.1');
  let rounds = 0;
  const timer = setInterval(() => {
    for (let i = 0; i < 40; i++) console.log(JSON.stringify({ pid: process.pid, text: 'x'.repeat(170) }));
    if (++rounds === 150) {
      clearInterval(timer);
      server.close();
    }
  }, 5);
} else
  spawn('sh', ['-c', '"$0" --loops=2 "$1" log | "$0" "$1" read', process.execPath, __filename], { stdio: 'inherit' });
