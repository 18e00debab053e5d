// Opens the live page in headless Chromium, after an incident. SCREENSHOT names a PNG to save.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { control } = require('../js/support/control.js');
const { App, until } = require('../js/support/serving.js');
const { openPage, startChromium } = require('./chromium.js');

test('the page shows what happened before it was opened, and all of it as text', { timeout: 120_000 }, async (t) => {
  const app = await App.start(t, ['--loops=2', '--watchdog=100']);
  const traffic = await app.startTraffic();
  const blocking = app.get('/hostile/<b>bold</b>?until=go');
  await app.logged(/blocked for .*hostile/);
  app.write('go');
  await blocking;
  await app.get('/?status=500');
  app.write('version', 'broken');
  await control(app, 'reload');
  await until(async () => (await app.ask('/history.json')).samples.length >= 4);
  await traffic.stop();

  const page = await openPage(startChromium(t), `http://127.0.0.1:${app.metricsPort}/`);
  const all = (selector) => `[...document.querySelectorAll(${JSON.stringify(selector)})]`;
  const textOf = (selector) => page.evaluate(`${all(selector)}.map((each) => each.textContent).join('|')`);
  const shows = (selector, pattern) =>
    t.waitFor(async () => assert.match(await textOf(selector), pattern), { timeout: 60_000 });

  await shows('#health', /^2 of 2 serving$/);
  await shows('#summary div', /^Requests[1-9][\d,]*\|Answered 5xx1\|/);
  await shows('#stalls li', /in GET \/hostile\/<b>bold<\/b>[\s\S]*at <img src=x>\\x1b\[31m"/);
  await shows('#events li', /reload failed.*exited with status 1/);
  await shows('#flame button', /^all · .*\|handle \(app\.js\).*\|<img src=x>/);
  await shows('figcaption b', /Latency\|Sheds/);
  assert.equal(await page.evaluate(`${all('img, li b, #flame button *')}.length`), 0);
  assert.match(await page.evaluate(`${all('.line')}[0].getAttribute('d')`), /^M[\d.,]+h0(L[\d.,]+){3,}$/);
  assert.equal(await page.evaluate(`${all('.event.bad')}.length >= 9`), true);
  if (process.env.SCREENSHOT) fs.writeFileSync(process.env.SCREENSHOT, await page.screenshot());

  await page.evaluate(`${all('#flame button')}.find((box) => box.textContent.startsWith('<img')).click()`);
  assert.equal(
    await page.evaluate(`${all('#flame button')}.find((box) => box.textContent.startsWith('<img')).style.width`),
    '100%',
  );

  // A drag over the time before the server started leaves nothing to show, until a period is chosen again.
  const { x, y } = JSON.parse(await page.evaluate(`JSON.stringify(${all('svg')}[0].getBoundingClientRect())`));
  await page.drag({ x: x + 55, y: y + 20 }, { x: x + 80, y: y + 20 });
  await shows('#period', /paused$/);
  await shows('#flame button, #stalls li', /^$/);
  await page.evaluate(`${all('nav button')}.at(-1).click()`);
  await shows('#flame button', /^all/);

  app.child.kill();
  await shows('#health', /not answering/);
  await shows('#stalls li', /hostile/);
});
