// What systemd does for a service with a socket unit.

const { spawn } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');

async function duplicate(fd) {
  const relay = net.createServer((socket) => socket.write('.', undefined, fd, () => socket.end()));
  relay.listen(`\0${randomUUID()}`);
  const [copy] = await once(net.connect(relay.address()).resume(), 'fd');
  relay.close();
  return copy;
}

/** A socket that listens, on loopback or at `path`, but from which this process accepts nothing. */
async function holdSocket(t, path) {
  const server = net.createServer().listen(path ?? { port: 0, host: '127.0.0.1' });
  await once(server, 'listening');
  const { port } = server.address();
  const fd = await duplicate(server.fd);
  t.after(() => fs.closeSync(fd));
  // Closing the server removes its file.
  if (path) fs.linkSync(path, `${path}.kept`);
  server.close();
  if (path) fs.renameSync(`${path}.kept`, path);
  return { fd, port, path };
}

/** Returns the ChildProcess, with a promise `ended`. */
function activate(t, sockets, command, { cwd, env } = {}) {
  const child = spawn('sh', ['-c', 'test "$LISTEN_PID" || export LISTEN_PID=$$; exec "$@"', 'sh', ...command], {
    cwd,
    env: { ...process.env, LISTEN_FDS: `${sockets.length}`, ...env },
    stdio: ['ignore', 'pipe', 'inherit', ...sockets.map(({ fd }) => fd)],
  });
  t.after(() => child.kill('SIGKILL'));
  return Object.assign(child, { ended: once(child, 'exit') });
}

module.exports = { activate, holdSocket };
