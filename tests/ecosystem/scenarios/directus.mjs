// Directus sets up its database, boots, and runs a flow's script in isolated-vm.
// needs: postgres
// needs: redis
// seconds: 600
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';

const admin = { email: 'admin@example.com', password: 'only for this test' };
const base = 'http://127.0.0.1:8055';
const options = {
  cwd: `${import.meta.dirname}/directus`,
  env: {
    ...process.env,
    HOST: '127.0.0.1',
    SECRET: 'only for this test, and long enough for it',
    ADMIN_EMAIL: admin.email,
    ADMIN_PASSWORD: admin.password,
    DB_CLIENT: 'pg',
    DB_CONNECTION_STRING: 'postgres://app@127.0.0.1/postgres',
    TELEMETRY: false,
    PRESSURE_LIMITER_ENABLED: false,
  },
};
// The package's own command line first asks the registry for a newer version.
const cli = 'node_modules/@directus/api/dist/cli/run.js';
execFileSync(process.execPath, [cli, 'bootstrap'], options);
const server = spawn(process.execPath, [cli, 'start'], { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
const exited = once(server, 'exit');
while (!(await fetch(`${base}/server/ping`).catch(() => {}))?.ok) {
  assert.deepEqual([server.exitCode, server.signalCode], [null, null]);
  await sleep(200);
}

const headers = { 'content-type': 'application/json' };
async function send(method, path, body) {
  const response = await fetch(base + path, { method, headers, body: JSON.stringify(body) });
  assert.equal(response.status, 200, await response.clone().text());
  return response.json();
}
headers.authorization = `Bearer ${(await send('POST', '/auth/login', admin)).data.access_token}`;
const webhook = { name: 'double', trigger: 'webhook', options: { method: 'POST', return: '$last' } };
const flow = (await send('POST', '/flows', webhook)).data.id;
const code = 'module.exports = async (data) => ({ doubled: data.$trigger.body.n * 2 })';
const script = { flow, key: 'script', type: 'exec', position_x: 1, position_y: 1, options: { code } };
await send('PATCH', `/flows/${flow}`, { operation: (await send('POST', '/operations', script)).data.id });
// Flows are reloaded in the background.
let answer;
while (!answer?.doubled) answer = await send('POST', `/flows/trigger/${flow}`, { n: 21 }).catch(() => sleep(200));
assert.deepEqual(answer, { doubled: 42 });

server.kill('SIGTERM');
await exited;
console.log('ok directus');
