// Drives the chat example in headless Chromium. SCREENSHOT names a PNG to save.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { startExample } = require('../js/support/example.js');
const { openPage, startChromium } = require('./chromium.js');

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
