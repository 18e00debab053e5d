// Vite: a build, and the dev server with SSR and a hot update over its WebSocket.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { build, createServer } from 'vite';

const root = fs.mkdtempSync(`${os.tmpdir()}/vite-`),
  config = { root, configFile: false, logLevel: 'error' };
process.on('exit', () => fs.rmSync(root, { recursive: true }));
const main = (n) =>
  fs.writeFileSync(`${root}/main.ts`, `export const n: number = ${n}; console.debug(n); import.meta.hot?.accept();`);
fs.writeFileSync(`${root}/index.html`, '<script type="module" src="/main.ts"></script>');
main(41);
assert.match((await build(config)).output[0].code, /41/);
const server = await (await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })).listen(),
  base = server.resolvedUrls.local[0];
assert.match(await (await fetch(`${base}main.ts`)).text(), /n = 41/);
assert.equal((await server.ssrLoadModule('/main.ts')).n, 41);
const ws = new WebSocket(`${base.replace('http', 'ws')}?token=${server.config.webSocketToken}`, 'vite-hmr');
await once(ws, 'message');
await new Promise((r) => setTimeout(r, 500));
main(42);
assert.equal(JSON.parse((await once(ws, 'message'))[0].data).type, 'update');
assert.match(await (await fetch(`${base}main.ts`)).text(), /n = 42/);
ws.close();
await server.close();
console.log('ok vite');
