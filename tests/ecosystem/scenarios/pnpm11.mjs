// pnpm 11 installs from a loopback registry and runs scripts.
import assert from 'node:assert/strict';
import { run, server } from './support/registry.mjs';

await run('pnpm11/bin/pnpm.mjs', 'install');
assert.match(await run('pnpm11/bin/pnpm.mjs', 'run', 'cjs'), /got 42/);
assert.match(await run('pnpm11/bin/pnpm.mjs', 'run', 'esm'), /got 42/);
server.closeAllConnections();
console.log('ok pnpm11');
