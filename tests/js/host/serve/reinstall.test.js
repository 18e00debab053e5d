// A deployment may delete the copy of gyre that is running, as `npm ci` does, and with it the libraries that a new loop needs.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');
const { until } = require('../../support/serving.js');

const SERVER = `require('node:net').createServer().listen(0, '127.0.0.1', () => console.log('runs ' + process.execPath));`;

test('loops start from a new copy of the same build, once the running one has been deleted', async (t) => {
  const at = makeFolder(t, { 'one/server.js': SERVER, 'two/server.js': SERVER });
  function install(release) {
    fs.mkdirSync(at(`${release}/bin`));
    fs.copyFileSync(process.execPath, at(`${release}/bin/gyre`));
    return fs.realpathSync(at(`${release}/bin/gyre`));
  }
  const remove = (name) => fs.rmSync(at(name), { recursive: true });
  const first = install('one');
  fs.symlinkSync('one', at('current'));

  const env = { ...process.env, PWD: at('current') };
  const child = spawn(first, ['--loops=1', 'server.js'], { cwd: at('current'), env });
  const ended = once(child, 'close');
  t.after(() => child.kill() && ended);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await until(() => output.includes('runs '));
  async function reload() {
    output = '';
    child.kill('SIGHUP');
    await until(() => /reload failed.*\n/.test(output) || (output.includes('reloaded') && /runs .*\n/.test(output)));
    return /runs (.*)/.exec(output)?.[1] ?? output;
  }

  // npm moves a package aside before it deletes it.
  fs.renameSync(at('one/bin'), at('one/.bin-old'));
  remove('one/.bin-old');
  assert.match(await reload(), /old code keeps serving.*gyre itself has been removed or upgraded/);
  install('one');
  assert.equal(await reload(), first);

  // Another build would not understand this supervisor.
  remove('one/bin');
  fs.appendFileSync(install('one'), 'different');
  assert.match(await reload(), /gyre itself has been removed or upgraded/);

  const second = install('two');
  fs.unlinkSync(at('current'));
  fs.symlinkSync('two', at('current'));
  remove('one');
  assert.equal(await reload(), second);
});
