const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { test } = require('node:test');
const { io } = require('socket.io-client');
const { makeFolder } = require('../support/folder.js');
const { lineReader } = require('../support/lines.js');
const { freePort, nginx, redis } = require('../support/services.js');
const { send, until } = require('../support/serving.js');

const ROOT = path.join(__dirname, '../../..');

async function startInstance(t, cwd, env) {
  const args = ['--drain=20', path.join(ROOT, 'tests/fixtures/deploy/rooms.js')];
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill('SIGKILL'));
  return { child, ended: once(child, 'exit'), port: await lineReader(child.stdout)() };
}

/** Polls and then upgrades, as browsers do. `instance` is where it is, while it is in the room. */
async function joinLobby(t, port, localAddress) {
  const agent = new http.Agent({ localAddress });
  const socket = io(`http://127.0.0.1:${port}`, { agent, forceNew: true, reconnectionDelay: 10 });
  t.after(() => socket.close());
  const member = { socket, heard: [] };
  socket.on('said', (text) => member.heard.push(text));
  socket.on('connect', () => socket.emit('join', 'lobby', (instance) => (member.instance = instance)));
  await until(() => member.instance && socket.io.engine.transport.name === 'websocket');
  return member;
}

test('behind deploy/nginx.conf, two instances share rooms, and one drains with no request lost', async (t) => {
  const at = makeFolder(t);
  const env = { ...process.env, ...(await redis(t)) };
  const [east, west] = await Promise.all(['east', 'west'].map((NAME) => startInstance(t, at(), { ...env, NAME })));
  const port = await freePort();
  const site = fs
    .readFileSync(path.join(ROOT, 'deploy/nginx.conf'), 'utf8')
    .replaceAll(/(?<=:)800[12](?=;)/g, (written) => (written === '8001' ? east.port : west.port))
    .replace('listen 80;', `listen 127.0.0.1:${port};`);
  await nginx(t, site);

  // nginx chooses by the client's address.
  const members = {};
  for (let host = 1; !(members.east && members.west); host++) {
    const member = await joinLobby(t, port, `127.0.0.${host}`);
    members[member.instance] ??= member;
  }
  members.east.socket.emit('say', 'lobby', 'from the east');
  members.west.socket.emit('say', 'lobby', 'from the west');
  await until(() => members.east.heard.length > 0 && members.west.heard.length > 0);

  const agent = new http.Agent({ keepAlive: true });
  t.after(() => agent.destroy());
  const answers = [];
  let sent = 0;
  let running = true;
  async function sendTraffic() {
    while (running) {
      const number = sent++;
      // nginx does not repeat a POST, so only a clean drain saves these.
      const body = number % 3 === 0 ? '' : 'x'.repeat(number % 2000);
      const method = body ? 'POST' : 'GET';
      const answer = await send({ host: '127.0.0.1', port, agent, method, path: `/n/${number}` }, body);
      answers.push({ ...answer, wanted: { status: 200, number, size: body.length } });
    }
  }
  const traffic = Promise.all(Array.from({ length: 8 }, sendTraffic));
  t.after(() => (running = false));
  const countFrom = (name) => answers.filter(({ instance }) => instance === name).length;
  await until(() => countFrom('east') > 50 && countFrom('west') > 50);

  east.child.kill('SIGTERM');
  assert.deepEqual(await east.ended, [0, null]);
  const before = countFrom('west');
  await until(() => countFrom('west') > before + 50);
  running = false;
  await traffic;
  for (const { status, number, size, wanted } of answers) assert.deepEqual({ status, number, size }, wanted);
  const ran = fs.readFileSync(at('ran'), 'utf8').trimEnd().split('\n').map(Number);
  assert.deepEqual(
    ran.sort((a, b) => a - b),
    [...Array(sent).keys()],
  );

  await until(() => members.east.instance === 'west');
  members.west.socket.emit('say', 'lobby', 'welcome');
  await until(() => members.east.heard.length > 1);
  assert.deepEqual([members.east.heard, members.west.heard], [['from the west', 'welcome'], ['from the east']]);
});
