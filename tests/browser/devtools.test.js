// Opens gyre's profiles and snapshots in the DevTools that Chromium bundles. SCREENSHOTS names a folder for PNGs.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { makeFolder } = require('../js/support/folder.js');
const { runScript } = require('../js/support/script.js');
const { openPage, startChromium } = require('./chromium.js');

function program() {
  class Needle {}
  function makeNeedles() {
    return Array.from({ length: 100_000 }, () => new Needle());
  }
  function spinForAWhile() {
    for (let i = 0; i < 100_000_000; i++) globalThis.sum = (globalThis.sum ^ i) & 1023;
  }
  globalThis.kept = makeNeedles();
  spinForAWhile();
  v8.writeHeapSnapshot('app.heapsnapshot');
}

// This runs in the page.
async function load(panelName, fileName, text) {
  const { ViewManager } = await import('./ui/legacy/legacy.js');
  const views = ViewManager.ViewManager.instance();
  await views.showView(panelName);
  const panel = await views.view(panelName).widget();
  await panel.loadFromFile(new File([text], fileName));
  return 'loaded';
}

test('DevTools opens a CPU profile, a heap profile and a heap snapshot', { timeout: 300_000 }, async (t) => {
  const at = makeFolder(t);
  const flags = ['--cpu-prof', '--cpu-prof-name=app.cpuprofile', '--heap-prof', '--heap-prof-name=app.heapprofile'];
  assert.equal(runScript(program, { flags, cwd: at(), timeout: 60_000 }).status, 0);
  const call = startChromium(t);

  const files = [
    ['timeline', 'app.cpuprofile', 'Bottom-up', /spinForAWhile/],
    ['heap-profiler', 'app.heapprofile', 'app', /makeNeedles/],
    ['heap-profiler', 'app.heapsnapshot', 'app', /Needle\s+×\s*100,?000/],
  ];
  for (const [panel, name, view, expected] of files) {
    const page = await openPage(call, 'devtools://devtools/bundled/js_app.html');
    async function check(pattern) {
      await page.press(view);
      assert.match(await page.text(), pattern);
    }
    const shows = (pattern) => t.waitFor(() => check(pattern), { timeout: 60_000, interval: 250 });
    await shows(/Console/);
    const args = JSON.stringify([panel, name, fs.readFileSync(at(name), 'utf8')]);
    assert.equal(await page.evaluate(`(${load})(...${args})`), 'loaded');
    await shows(expected);
    if (process.env.SCREENSHOTS)
      fs.writeFileSync(path.join(process.env.SCREENSHOTS, `${name}.png`), await page.screenshot());
  }
});
