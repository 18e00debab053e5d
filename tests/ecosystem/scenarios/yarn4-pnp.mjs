// Yarn 4 with Plug'n'Play: modules load from zip files, by require and by import.
import assert from 'node:assert/strict';
import { env, registry, run, server } from './support/registry.mjs';

Object.assign(env, {
  YARN_ENABLE_TELEMETRY: 0,
  YARN_PNP_ENABLE_ESM_LOADER: 1,
  YARN_NPM_REGISTRY_SERVER: registry,
  YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
});
await run('@yarnpkg/cli-dist/bin/yarn.js', 'install');
assert.match(await run('@yarnpkg/cli-dist/bin/yarn.js', 'run', 'cjs'), /got 42/);
assert.match(await run('@yarnpkg/cli-dist/bin/yarn.js', 'run', 'esm'), /got 42/);
server.closeAllConnections();
console.log('ok yarn4-pnp');
