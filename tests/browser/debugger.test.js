// Debugs a TypeScript server with the DevTools that Chromium bundles, and with a published client of the protocol.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const connect = require('chrome-remote-interface');
const { startDebugged } = require('../js/support/debugger.js');
const { openPage, startChromium } = require('./chromium.js');

const SERVER = `import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';

function handle(request: IncomingMessage, response: ServerResponse): void {
  const quantity: number = Number(request.url!.slice(1));
  const total: number = quantity * 6;
  response.end(String(total));
}
const server = createServer(handle).listen(0, '127.0.0.1', () => console.log('port', server.address().port));
`;

async function startServer(t) {
  const program = startDebugged(t, { 'server.mts': SERVER }, ['--inspect=0', 'server.mts'], { timeout: 280_000 });
  const [, port] = await program.printed(/port (\d+)/);
  return {
    debugPort: new URL(await program.nextUrl()).port,
    url: pathToFileURL(program.at('server.mts')).href,
    ask: () => fetch(`http://127.0.0.1:${port}/7`).then((response) => response.text()),
  };
}

// This runs in the page, and does what a click on a line's number does.
async function setBreakpoint(url, line) {
  const { Workspace } = await import('./models/workspace/workspace.js');
  const { BreakpointManager } = await import('./models/breakpoints/breakpoints.js');
  const source = Workspace.WorkspaceImpl.instance().uiSourceCodeForURL(url);
  const breakpoint = await BreakpointManager.BreakpointManager.instance().setBreakpoint(
    source,
    line,
    undefined,
    '',
    true,
    false,
    'USER_ACTION',
  );
  return breakpoint.bound() ? 'set' : 'not yet bound';
}

test('DevTools stops in a request handler, shows a local, and steps', { timeout: 280_000 }, async (t) => {
  const { debugPort, url, ask } = await startServer(t);
  const [{ devtoolsFrontendUrl }] = await (await fetch(`http://127.0.0.1:${debugPort}/json/list`)).json();
  const page = await openPage(startChromium(t), devtoolsFrontendUrl);
  const soon = (check) => t.waitFor(check, { timeout: 60_000, interval: 250 });
  const shown = async () => (await page.text()).replace(/node:\S+/g, '').replace(/\s+/g, ' ');
  const shows = (pattern) => soon(async () => assert.match(await shown(), pattern));

  await shows(/Console/);
  await soon(async () => assert.equal(await page.evaluate(`(${setBreakpoint})(${JSON.stringify(url)}, 4)`), 'set'));
  const answer = ask();
  await shows(/Paused on breakpoint/);
  await shows(/quantity\s*:\s*7\b/);
  assert.doesNotMatch(await shown(), /total\s*:\s*42\b/);
  await page.pressFunctionKey(10);
  await shows(/total\s*:\s*42\b/);
  if (process.env.SCREENSHOTS)
    fs.writeFileSync(path.join(process.env.SCREENSHOTS, 'debugger.png'), await page.screenshot());
  await page.pressFunctionKey(8);
  assert.equal(await answer, '42');
});

test('chrome-remote-interface finds the target, stops in the handler, reads a local, and steps', async (t) => {
  const { debugPort, url, ask } = await startServer(t);
  // `local`: gyre does not serve the protocol's description.
  const client = await connect({ host: '127.0.0.1', port: debugPort, local: true });
  t.after(() => client.close());
  const { Debugger, Runtime } = client;
  async function localsAfter(action) {
    const [{ callFrames }] = await Promise.all([Debugger.paused(), action()]);
    const { result } = await Runtime.getProperties({ objectId: callFrames[0].scopeChain[0].object.objectId });
    return Object.fromEntries(result.map(({ name, value }) => [name, value?.value]));
  }

  await Debugger.enable();
  await Debugger.setBreakpointByUrl({ url, lineNumber: 4 });
  let answer;
  const { quantity, total } = await localsAfter(() => {
    answer = ask();
  });
  assert.deepEqual([quantity, total], [7, undefined]);
  assert.equal((await localsAfter(() => Debugger.stepOver())).total, 42);
  await Debugger.resume();
  assert.equal(await answer, '42');
});
