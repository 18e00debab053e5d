// Drives headless Chromium over its debugging pipe.

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { makeFolder } = require('../js/support/folder.js');

function startChromium(t) {
  const flags =
    `--headless --window-size=1400,900 --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --no-proxy-server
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

// The next two run in the page.
function press(label, node = document.body) {
  if (node.nodeType === Node.TEXT_NODE && node.data.trim() === label) {
    for (const type of ['mousedown', 'mouseup', 'click'])
      node.parentElement?.dispatchEvent(new MouseEvent(type, { bubbles: true, composed: true }));
  }
  for (const child of [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])]) press(label, child);
}

function shownText(node = document.body) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.tagName === 'STYLE') return '';
  return [...node.childNodes, ...(node.shadowRoot?.childNodes ?? [])].map(shownText).join(' ');
}

async function openPage(call, url) {
  const { targetId } = await call('Target.createTarget', { url });
  const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true });
  async function evaluate(expression) {
    const { result } = await call('Runtime.evaluate', { expression, awaitPromise: true }, sessionId);
    return result?.value ?? result?.description;
  }
  return {
    evaluate,
    press: (label) => evaluate(`(${press})(${JSON.stringify(label)})`),
    text: () => evaluate(`(${shownText})()`),
    async pressFunctionKey(number) {
      const key = { key: `F${number}`, code: `F${number}`, windowsVirtualKeyCode: 111 + number };
      for (const type of ['rawKeyDown', 'keyUp']) await call('Input.dispatchKeyEvent', { type, ...key }, sessionId);
    },
    async drag(from, to) {
      const steps = { mousePressed: from, mouseMoved: to, mouseReleased: to };
      for (const [type, place] of Object.entries(steps)) {
        await call('Input.dispatchMouseEvent', { type, ...place, button: 'left', clickCount: 1 }, sessionId);
      }
    },
    screenshot: async () => Buffer.from((await call('Page.captureScreenshot', {}, sessionId)).data, 'base64'),
  };
}

module.exports = { openPage, startChromium };
