const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { describe, test } = require('node:test');
const { makeFolder } = require('../support/folder');
const { startWatching } = require('../support/watching');

const STAY = 'setInterval(() => {}, 1000);';

function saveByRename(path, text) {
  fs.writeFileSync(`${path}~`, text);
  fs.renameSync(`${path}~`, path);
}

describe('--watch', { concurrency: true }, () => {
  test('restarts when a module, JSON or env file changes, however it is saved', async (t) => {
    const at = makeFolder(t, {
      'app.mjs': `import a from './lib/a.cjs'; import b from './b.json' with { type: 'json' };
        console.log('=', a, b, process.env.C, process.execArgv.join(), process.argv[2]); ${STAY}`,
      'lib/a.cjs': 'module.exports = 1;',
      'b.json': '1',
      '.env': { linkTo: 'config/env' },
      'config/env': 'C=1',
    });
    const { until } = startWatching(t, at, ['--watch', '--env-file=.env', '--', 'app.mjs', '--x']);
    assert.deepEqual(await until(/^=/), ['= 1 1 1 --env-file=.env --x']);
    fs.writeFileSync(at('b.json'), '2');
    const lines = await until(/^= 1 2 1/);
    assert.ok(lines.includes(`Change detected in '${at('b.json')}'`) && lines.includes("Restarting 'app.mjs --x'"));
    for (const value of [2, 3]) {
      saveByRename(at('lib/a.cjs'), `module.exports = ${value};`);
      await until(new RegExp(`^= ${value} 2 1`));
    }
    saveByRename(at('config/env'), 'C=2');
    await until(/^= 3 2 2/);
  });

  test('recovers from a missing script, a syntax error, a missing folder and a crash', async (t) => {
    const at = makeFolder(t);
    const { until } = startWatching(t, at, ['--watch', 'app.js']);
    for (const mend of [
      () => fs.writeFileSync(at('app.js'), 'a b'),
      () => fs.writeFileSync(at('app.js'), 'require("./new/deep/part");'),
      () => {
        fs.mkdirSync(at('new/deep'), { recursive: true });
        fs.writeFileSync(at('new/deep/part.js'), 'import("./late.mjs");');
      },
      () => fs.writeFileSync(at('new/deep/late.mjs'), 'process.kill(process.pid, "SIGKILL");'),
      () => fs.writeFileSync(at('new/deep/late.mjs'), 'console.log("well");'),
    ]) {
      await until(/^Failed running 'app.js'/);
      mend();
    }
    assert.equal((await until(/^Completed running 'app.js'/)).at(-2), 'well');
  });

  test('sees a change made as a file loads, and what a child process loads', async (t) => {
    const at = makeFolder(t, {
      'app.js': 'require("child_process").fork("child.js");',
      'child.js': 'fs = require("fs"); fs.writeFileSync(__filename, "console.log(`second`)");',
    });
    await startWatching(t, at, ['--watch', 'app.js']).until(/^second/);
  });

  test('takes no notice of other files, or of a module that the program removes', async (t) => {
    const at = makeFolder(t, {
      'app.js': `const fs = require('fs'); require('./a'); fs.writeFileSync('temp.js', ''); require('./temp.js');
        fs.rmSync('temp.js'); fs.writeFileSync('log', ''); setTimeout(console.log, 300, 'calm');`,
      'a.js': '',
    });
    const { until } = startWatching(t, at, ['--watch', 'app.js']);
    assert.equal((await until(/^Completed/)).length, 2);
    fs.writeFileSync(at('a.js'), ';');
    assert.equal((await until(/^Change/)).at(-1), `Change detected in '${at('a.js')}'`);
  });

  test('--watch-path watches a tree, even one that is made anew', async (t) => {
    const at = makeFolder(t, { 'app.js': 'console.log(require("fs").globSync("out/*/*").join());', 'out/a/1': '' });
    const { until } = startWatching(t, at, ['--watch-path=out', 'app.js']);
    await until(/^out\/a\/1$/);
    fs.writeFileSync(at('out/a/2'), '');
    await until(/out\/a\/2/);
    fs.rmSync(at('out'), { recursive: true });
    await until(/^$/);
    fs.mkdirSync(at('out/b'), { recursive: true });
    fs.writeFileSync(at('out/b/3'), '');
    await until(/^out\/b\/3$/);
  });

  test("--watch-kill-signal, NODE_OPTIONS, and a parent's channel", async (t) => {
    const at = makeFolder(t, {
      'app.js': `process.on('SIGUSR2', () => process.exit(console.log('asked')));
        process.send(process.env.NODE_OPTIONS); ${STAY}`,
    });
    const { child, until } = startWatching(t, at, ['app.js'], {
      env: { NODE_OPTIONS: '--watch --no-warnings --watch-kill-signal=SIGUSR2' },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    });
    assert.equal((await once(child, 'message'))[0], '--no-warnings');
    fs.appendFileSync(at('app.js'), ';');
    await Promise.all([until(/^asked/), once(child, 'message')]);
  });

  for (const signal of ['SIGINT', 'SIGTERM']) {
    test(`a restart and ${signal} leave no process behind`, async (t) => {
      const at = makeFolder(t, {
        'app.js': 'console.log("pids", process.pid, require("child_process").spawn("sleep", ["30"]).pid);',
      });
      const { child, exited, until } = startWatching(t, at, ['--watch', 'app.js']);
      const nextPids = async () => (await until(/^pids/)).at(-1).split(' ').slice(1);
      const running = (pids) => pids.filter((pid) => fs.existsSync(`/proc/${pid}`));
      const first = await nextPids();
      fs.appendFileSync(at('app.js'), ';');
      const second = await nextPids();
      assert.deepEqual([running(first), running(second)], [[], second]);
      child.kill(signal);
      assert.deepEqual([await exited, running(second)], [[0, null], []]);
    });
  }

  test('a second signal kills a program that will not end', async (t) => {
    const at = makeFolder(t, { 'app.js': `process.on('SIGTERM', () => {}); console.log(process.pid); ${STAY}` });
    const { child, exited, until } = startWatching(t, at, ['--watch', 'app.js']);
    const [pid] = await until(/^\d+/);
    child.kill();
    await until(/^Waiting for graceful termination/);
    child.kill();
    await exited;
    assert.equal(fs.existsSync(`/proc/${pid}`), false);
  });

  test('the program ends when its watcher is killed', async (t) => {
    const at = makeFolder(t, {
      'app.js': `process.on('SIGTERM', () => process.exit(console.log('told'))); console.log('up'); ${STAY}`,
    });
    const { child, until } = startWatching(t, at, ['--watch', 'app.js']);
    await until(/^up/);
    child.kill('SIGKILL');
    await until(/^told/);
  });
});
