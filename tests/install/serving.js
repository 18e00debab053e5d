// What the application must do, however gyre was installed.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const https = require('node:https');
const { text } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const { at, VERSION } = require('./support.js');

const PORT = 8000;
const TARGET = { host: '127.0.0.1', port: PORT, agent: false, ca: fs.readFileSync(at('app/cert.pem')) };

async function get(path) {
  const [response] = await once(https.get({ ...TARGET, path }), 'response');
  const body = await text(response);
  assert.equal(response.statusCode, 200, body);
  return JSON.parse(body);
}

async function until(what, isDone) {
  for (let tries = 0; !(await isDone()); tries++) {
    assert(tries < 1200, `Gave up waiting until ${what}`);
    await sleep(100);
  }
}

const answers = () => get('/exists/1').catch(() => false);

/** Returns what the application says of its process. */
async function checkAnswers() {
  await until('the application answers', answers);
  assert.deepEqual(await get('/'), {
    version: VERSION,
    worker: 42,
    nodeApiAddon: true,
    v8Addon: 1,
    date: '1 janvier 1970 à 09:00',
    hasAuthorities: true,
  });
  return get('/process');
}

/** `stop` is called while a request is in flight, and settles once the drain has begun. */
async function checkDrain(stop) {
  const request = https.request({ ...TARGET, path: '/echo', method: 'POST' });
  request.write('begun ');
  const [response] = await once(request, 'response');
  await stop();
  request.end('and ended');
  assert.equal(await text(response), 'begun and ended');
}

/** Runs a command that serves the application. `inspect` gets the application's facts, and the command's process. */
async function checkCommand([program, ...args], { cwd, inspect, terminate = (child) => child.kill('SIGTERM') }) {
  const child = spawn(program, args, { cwd, env: { ...process.env, PORT }, stdio: ['ignore', 'inherit', 'inherit'] });
  const ended = once(child, 'exit');
  const diedEarly = ended.then(([status]) => assert.fail(`${program} ended with ${status}`));
  const facts = await Promise.race([checkAnswers(), diedEarly]);
  await inspect(facts, child);
  await checkDrain(async () => {
    terminate(child, facts);
    await until('the port is closed', async () => !(await answers()));
  });
  assert.deepEqual(await ended, [0, null]);
}

/** Serves with an installed command, which must be gyre's own process, from somewhere in `home`. */
async function checkInstalled(command, cwd, home) {
  const checkPath = ({ execPath }) => assert(execPath.startsWith(`${home}/`), execPath);
  const checkProcess = (facts, child) => {
    checkPath(facts);
    assert.equal(facts.pid, child.pid);
  };
  await checkCommand([command, 'server.js'], { cwd, inspect: checkProcess });
  await checkCommand([command, '--loops=2', 'server.js'], { cwd, inspect: checkPath });
}

/** Serves through a package manager, which must report gyre's status. */
function checkThrough(command, cwd) {
  const inspect = ({ execPath }) => assert(execPath.startsWith(`${cwd}/`), execPath);
  return checkCommand(command, { cwd, inspect, terminate: (_, { pid }) => process.kill(pid, 'SIGTERM') });
}

module.exports = { checkAnswers, checkCommand, checkDrain, checkInstalled, checkThrough, get, until };
