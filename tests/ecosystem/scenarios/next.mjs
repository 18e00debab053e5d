// Next.js App Router: next build, then next start serves a dynamic page and a route handler.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';

const cwd = fs.mkdtempSync(`${import.meta.dirname}/tmp-`),
  next = `${import.meta.dirname}/node_modules/next/dist/bin/next`,
  env = { ...process.env, NEXT_TELEMETRY_DISABLED: 1 };
let child;
process.on('exit', () => {
  child?.kill('SIGKILL');
  fs.rmSync(cwd, { recursive: true });
});
fs.mkdirSync(`${cwd}/app/api`, { recursive: true });
for (const [file, text] of Object.entries({
  'package.json': '{}',
  'next.config.js': `module.exports = { turbopack: { root: ${JSON.stringify(import.meta.dirname)} } };`,
  'app/layout.js': 'export default ({ children }) => <html><body>{children}</body></html>;',
  'app/page.js':
    'export default async ({ searchParams }) => { const { q } = await searchParams; return <ul>{Array.from({ length: 50 }, (_, i) => <li key={i}>{q + i}</li>)}</ul>; };',
  'app/api/route.js': 'export const POST = async (request) => Response.json({ got: await request.json() });',
}))
  fs.writeFileSync(`${cwd}/${file}`, text);
execFileSync(process.execPath, [next, 'build'], { cwd, env });
child = spawn(process.execPath, [next, 'start', '-H', '127.0.0.1', '-p', '0'], {
  cwd,
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
const base = await new Promise((resolve) =>
  child.stdout.on('data', (d) => /http:\S+/.test(d) && resolve(String(d).match(/http:[\d.:/]+/)[0])),
);
assert.equal((await (await fetch(`${base}/?q=row`)).text()).match(/<li>row\d+/g).length, 50);
assert.deepEqual(await (await fetch(`${base}/api`, { method: 'POST', body: '[1]' })).json(), { got: [1] });
child.kill('SIGTERM');
await once(child, 'exit');
console.log('ok next');
