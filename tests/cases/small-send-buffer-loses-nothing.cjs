// Pins that small writes wait, and are not lost, when a socket's send buffer is at the kernel's minimum (as under memory pressure).
const net = require('node:net');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

async function chat() {
  const errors = new Set();
  const members = [];
  const server = net.createServer({ noDelay: true }, (socket) => {
    members.push(socket.on('error', (error) => errors.add(error.code)));
    socket.on('data', (text) => {
      for (const member of members) member.write(text);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  let received = 0;
  const clients = Array.from({ length: 12 }, () =>
    net
      .connect({ port: server.address().port, host: '127.0.0.1', noDelay: true })
      .on('data', (text) => (received += text.length))
      .on('error', (error) => errors.add(error.code)),
  );
  await sleep(100);
  for (let round = 0; round < 20; round++) {
    for (const client of clients) client.write('x');
    await sleep(10);
  }
  await sleep(1000);
  console.log(`received ${received} of ${20 * 12 * 12}; errors:`, [...errors].sort().join() || 'none');
  process.exit();
}

if (process.argv[2]) {
  chat();
} else {
  // In a network namespace of its own. 4608 is SOCK_MIN_SNDBUF, to which memory pressure shrinks a buffer.
  const prepare = 'ip link set lo up && echo 4096 4608 4608 > /proc/sys/net/ipv4/tcp_wmem && exec "$@"';
  spawnSync('unshare', ['-rn', 'sh', '-c', prepare, 'sh', process.execPath, __filename, 'inside'], {
    stdio: 'inherit',
  });
}
