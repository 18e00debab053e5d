// Pins that after a SIGHUP reload removes a client's authority, that client cannot get in by resuming its old TLS session.
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const tls = require('node:tls');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

if (!process.argv[2]) {
  const { issue } = require('../../js/support/certificates.js');
  process.env.PAIRS = JSON.stringify([
    issue({ name: '127.0.0.1', issuer: null }),
    issue({ name: 'alice', issuer: null }),
  ]);
}
const [{ key, cert }, { key: clientKey, cert: clientCert }] = JSON.parse(process.env.PAIRS);

function visit(port, session) {
  return new Promise((resolve) => {
    const result = { answer: 'refused' };
    tls
      .connect({ host: '127.0.0.1', port, ca: cert, key: clientKey, cert: clientCert, session })
      .on('session', (given) => (result.session = given))
      .on('data', (text) => (result.answer = `${text}`))
      .on('error', () => {})
      .on('close', () => resolve(result));
  });
}

async function main() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reload-'));
  const authorities = path.join(folder, 'ca.pem');
  fs.writeFileSync(authorities, clientCert);
  const supervisor = spawn(process.execPath, ['--loops=1', __filename, authorities]);
  let log = '';
  supervisor.stderr.on('data', (text) => (log += text));
  const port = parseInt(await once(supervisor.stdout, 'data'), 10);
  const first = await visit(port);
  console.log('before:', first.answer);

  fs.writeFileSync(authorities, cert);
  supervisor.kill('SIGHUP');
  while (!log.includes('reloaded')) await sleep(50);
  console.log('after, with a new handshake:', (await visit(port)).answer);
  console.log('after, with the old session:', (await visit(port, first.session)).answer);
  supervisor.kill();
  await once(supervisor, 'exit');
  fs.rmSync(folder, { recursive: true });
}

if (process.argv[2]) {
  const options = { key, cert, ca: fs.readFileSync(process.argv[2]), requestCert: true };
  const server = tls.createServer(options, (socket) =>
    socket.on('error', () => {}).end(`authorized=${socket.authorized}`),
  );
  server.listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
} else {
  main();
}
