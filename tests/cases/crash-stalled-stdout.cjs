// Pins that an uncaught error ends a server, and frees its port, even while the reader of its stdout has stalled.
const net = require('node:net');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { setTimeout: sleep } = require('node:timers/promises');

async function main() {
  const child = spawn(process.execPath, [__filename, 'serve'], { stdio: ['ignore', 'pipe', 'ignore', 'pipe'] });
  const port = parseInt(await once(child.stdio[3], 'data'), 10);
  const exited = await Promise.race([once(child, 'exit').then(() => true), sleep(5000, false)]);
  const accepts = await once(net.connect(port, '127.0.0.1'), 'connect').then(
    () => true,
    () => false,
  );
  console.log('exited within 5 s:', exited);
  console.log('its port still takes connections:', accepts);
  child.kill('SIGKILL');
  process.exit();
}

if (process.argv[2]) {
  const server = net.createServer().listen(0, '127.0.0.1', () => {
    require('node:fs').writeSync(3, `${server.address().port}`);
    process.stdout.write('x'.repeat(2_000_000));
    throw new Error('crash');
  });
} else {
  main();
}
