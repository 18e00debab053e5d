const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { describe, test } = require('node:test');
const { isRunning, until } = require('../support/serving.js');

const DEMO = path.join(__dirname, '../../../demo/main.js');

function startDemo(t, seconds) {
  const child = spawn(process.execPath, [DEMO, `--seconds=${seconds}`], { stdio: ['ignore', 'pipe', 'inherit'] });
  t.after(() => child.kill());
  const demo = { child, output: '', ended: once(child, 'close') };
  child.stdout.setEncoding('utf8').on('data', (text) => (demo.output += text));
  return demo;
}

describe('the demo', { concurrency: true }, () => {
  test('accounts for the same requests in both runs, and names the live page', async (t) => {
    const demo = startDemo(t, 0.5);
    assert.deepEqual(await demo.ended, [0, null], demo.output);
    assert.match(demo.output, /The live page is at http:\/\/127\.0\.0\.1:\d+\//);
    const troubles = demo.output.split('What the clients saw')[1].split('\n\n').slice(1);
    assert.equal(troubles.length, 3);
    for (const trouble of troubles) {
      const rows = [...trouble.matchAll(/(\d+) +[\d.]+% +(\d+) +[\d.]+%/g)];
      const [plain, flagged] = [1, 2].map((column) => rows.reduce((sum, row) => sum + Number(row[column]), 0));
      assert(plain > 50 && plain === flagged, trouble);
    }
  });

  test('leaves no process behind when it is interrupted', async (t) => {
    const { child, ended } = startDemo(t, 600);
    const children = await until(() => {
      const pids = fs.readdirSync('/proc').filter((name) => parentOf(name) === child.pid);
      return pids.length === 2 && pids;
    });
    child.kill('SIGINT');
    assert.deepEqual(await ended, [130, null]);
    await until(() => !children.some(isRunning));
  });
});

function parentOf(pid) {
  try {
    return Number(/^PPid:\s+(\d+)/m.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
  } catch {
    return undefined;
  }
}
