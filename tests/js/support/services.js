// Throwaway Redis, PostgreSQL and nginx servers on loopback. `make test` installs them and puts them on PATH.
// Each database's function returns the environment variables that lead a client to its server. Its `prefix` is a
// command to run the server under.

const { execFileSync, spawn } = require('node:child_process');
const { randomInt } = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const net = require('node:net');
const os = require('node:os');
const path = require('node:path');
const { makeFolder } = require('./folder.js');

const PASSWORD = 'only-for-tests';

/** Below the range from which the kernel gives ports out, or another test could be given it before it is used. */
async function freePort() {
  for (;;) {
    const port = randomInt(10_000, 32_768);
    const server = net.createServer().listen(port, '127.0.0.1');
    if (await once(server, 'listening').catch(() => false)) return once(server.close(), 'close').then(() => port);
  }
}

function startUntil(t, [program, ...args], readyText, stopSignal) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const { promise, resolve, reject } = Promise.withResolvers();
  const exited = once(child, 'exit');
  let log = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => {
      log += chunk;
      if (log.includes(readyText)) resolve();
    });
  }
  exited.then(() => reject(new Error(`${program} ended:\n${log}`)), reject);
  t.after(() => child.kill(stopSignal) && exited);
  return promise;
}

async function redis(t, prefix = []) {
  const port = await freePort();
  const command = ['redis-server', '--bind', '127.0.0.1', '--port', `${port}`, '--requirepass', PASSWORD, '--save', ''];
  await startUntil(t, [...prefix, ...command], 'Ready to accept', 'SIGKILL');
  return { REDIS_URL: `redis://:${PASSWORD}@127.0.0.1:${port}` };
}

async function postgres(t, prefix = []) {
  const port = await freePort();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre-postgres-'));
  const [data, passwordFile] = ['data', 'password'].map((name) => path.join(folder, name));
  fs.writeFileSync(passwordFile, PASSWORD);
  // PostgreSQL refuses to run as root, so root runs it in a user namespace where it is nobody.
  const asUser = process.getuid() === 0 ? ['unshare', '--map-user=65534', '--map-group=65534'] : ['env'];
  const options = [
    '-U',
    'app',
    '--pwfile',
    passwordFile,
    '-A',
    'scram-sha-256',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ];
  execFileSync(asUser[0], [...asUser.slice(1), 'initdb', '-D', data, ...options]);
  const command = [...asUser, 'postgres', '-D', data, '-h', '127.0.0.1', '-p', `${port}`, '-k', '', '-F'];
  const ready = startUntil(t, [...prefix, ...command], 'ready to accept', 'SIGQUIT');
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  await ready;
  return {
    PGHOST: '127.0.0.1',
    PGPORT: `${port}`,
    PGUSER: 'app',
    PGPASSWORD: PASSWORD,
    PGDATABASE: 'postgres',
    PGSSLMODE: 'disable',
  };
}

/** `site` is what goes inside `http`. */
async function nginx(t, site) {
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
  const at = makeFolder(t, {
    'nginx.conf': `user root root; daemon off; master_process off; pid pid; error_log stderr notice; events {}
      http { access_log off; ${folders.join(' ')} ${site} }`,
  });
  await startUntil(t, ['nginx', '-p', at(), '-c', 'nginx.conf', '-e', 'stderr'], 'RLIMIT_NOFILE', 'SIGKILL');
}

module.exports = { freePort, nginx, postgres, redis };
