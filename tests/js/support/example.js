const { spawn } = require('node:child_process');
const { once } = require('node:events');
const path = require('node:path');

/** Starts a server from examples/ on a free port, until the test ends. */
async function startExample(t, name, { args = [], env = {} } = {}) {
  const file = path.join(__dirname, '../../../examples', name);
  const child = spawn(process.execPath, [file, ...args], {
    env: { ...process.env, PORT: '0', ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.after(() => child.kill());
  const [line] = await once(child.stdout, 'data');
  const [, host, port] = /([\d.]+):(\d+)/.exec(line);
  return { pid: child.pid, target: { host, port: Number(port) }, url: `http://${host}:${port}/` };
}

module.exports = { startExample };
