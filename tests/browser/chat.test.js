// Drives the chat example in headless Chromium, over its debugging pipe. SCREENSHOT names a PNG to save.

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { startExample } = require('../js/support/example.js');
const { makeFolder } = require('../js/support/folder.js');

function startChromium(t) {
  const flags = `--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --no-proxy-server
    --disable-background-networking --disable-component-update --disable-sync`.split(/\s+/);
  flags.push('--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1');
  if (process.getuid() === 0) flags.push('--no-sandbox');
  // Asked to close, it waits for its other processes, which write to the profile.
  t.after(() => Promise.all([once(browser, 'close'), browser.stdio[3].end()]));
  flags.push(`--user-data-dir=${makeFolder(t, {})('profile')}`);
  const browser = spawn(process.env.CHROMIUM ?? 'chromium', flags, {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
  });

  const waiting = [];
  let unread = '';
  browser.stdio[4].setEncoding('utf8').on('data', (text) => {
    const messages = (unread + text).split('\0');
    unread = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) waiting[message.id]?.(message.result ?? message);
  });
  return (method, params, sessionId) =>
    new Promise((resolve) => {
      browser.stdio[3].write(`${JSON.stringify({ id: waiting.push(resolve) - 1, method, params, sessionId })}\0`);
    });
}

async function openPage(call, url) {
  const { targetId } = await call('Target.createTarget', { url });
  const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
  return {
    evaluate: async (expression) => (await call('Runtime.evaluate', { expression }, sessionId)).result?.value,
    screenshot: async () => Buffer.from((await call('Page.captureScreenshot', {}, sessionId)).data, 'base64'),
  };
}

test('two pages chat over WebSocket, and markup stays text', { timeout: 120_000 }, async (t) => {
  const { url } = await startExample(t, 'socket-io-chat/server.js');
  const call = startChromium(t);
  const shows = (page, selector, text) =>
    t.waitFor(
      async () => assert.equal(await page.evaluate(`document.querySelector('${selector}')?.textContent`), text),
      { timeout: 60_000 },
    );

  const pages = [];
  while (pages.length < 2) {
    pages.push(await openPage(call, url));
    await shows(pages.at(-1), '#status', 'Connected over websocket');
  }
  await pages[0].evaluate("form.elements.text.value = '<b>héllo</b>'; form.requestSubmit()");
  await shows(pages[1], '#messages', 'Guest 1: <b>héllo</b>');
  if (process.env.SCREENSHOT) fs.writeFileSync(process.env.SCREENSHOT, await pages[1].screenshot());
});
