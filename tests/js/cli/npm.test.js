// npm itself, and all that it starts, with gyre as the only `node` there is.

const assert = require('node:assert/strict');
const { execFile, execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { makeFolder } = require('../support/folder');
const { startRegistry } = require('../support/registry');

const NPM = path.join(__dirname, '../../../.toolchain/env/lib/node_modules/npm/bin');
const GYRE = process.versions.gyre;

const COMMANDS = {
  'bin/node': { linkTo: process.execPath },
  'bin/npm': { linkTo: path.join(NPM, 'npm-cli.js') },
  'bin/npx': { linkTo: path.join(NPM, 'npx-cli.js') },
  'bin/sh': { linkTo: '/bin/sh' },
};

const PACKAGES = {
  words: { name: '@test/words', version: '1.2.0', type: 'module', exports: './index.js' },
  greet: {
    name: 'greet',
    version: '2.0.0',
    bin: { greet: 'cli.js' },
    engines: { node: '>=22' },
    dependencies: { '@test/words': '^1.0.0' },
    scripts: { postinstall: 'node -p process.versions.gyre > installed-by' },
  },
};

test('under the name node, gyre gives the version of Node that it follows', (t) => {
  const at = makeFolder(t, COMMANDS);
  const node = (...args) => execFileSync('node', args, { env: { PATH: at('bin') }, encoding: 'utf8' });
  assert.equal(node('--version'), `${process.version}\n`);
  assert.equal(node('-p', 'process.execPath'), `${at('bin/node')}\n`);
  assert.equal(node('-e', 'child_process.spawnSync(process.execPath, ["-v"], { stdio: "inherit" })'), node('-v'));
  assert.equal(execFileSync(process.execPath, ['--version'], { encoding: 'utf8' }), `v${GYRE}\n`);
});

test('the build makes that link', () => {
  const build = path.dirname(process.execPath);
  assert.equal(fs.realpathSync(path.join(build, 'bin/node')), path.join(build, 'gyre'));
});

test('npm packs, installs and runs', async (t) => {
  const at = makeFolder(t, {
    ...COMMANDS,
    'words/package.json': JSON.stringify(PACKAGES.words),
    'words/index.js': 'export const hello = "héllo";',
    'greet/package.json': JSON.stringify(PACKAGES.greet),
    'greet/cli.js': `#!/usr/bin/env node
      console.log(require('@test/words').hello, process.argv[2], process.versions.gyre);`,
    'app/package.json': JSON.stringify({ scripts: { prehi: 'node -p process.versions.gyre', hi: 'greet' } }),
    'elsewhere/package.json': '{}',
  });
  const registry = await startRegistry(t);
  const env = {
    PATH: at('bin'),
    HOME: at('home'),
    npm_config_registry: registry.url,
    npm_config_cafile: registry.caFile,
    npm_config_fetch_retries: '0',
    npm_config_globalconfig: at('home/global-npmrc'),
    npm_config_prefix: at('home/prefix'),
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_update_notifier: 'false',
    npm_config_engine_strict: 'true',
    npm_config_loglevel: 'error',
  };
  const run = async (folder, command, ...args) =>
    (await promisify(execFile)(command, args, { cwd: at(folder), env, timeout: 60_000 })).stdout;
  const installedBy = () => fs.readFileSync(at('app/node_modules/greet/installed-by'), 'utf8');

  await t.test('pack', async () => {
    const names = (await run('.', 'npm', 'pack', './words', './greet')).trim().split('\n');
    assert.deepEqual(names, ['test-words-1.2.0.tgz', 'greet-2.0.0.tgz']);
    registry.publish(PACKAGES.words, fs.readFileSync(at(names[0])));
    registry.publish(PACKAGES.greet, fs.readFileSync(at(names[1])));
  });

  await t.test('install, with a lifecycle script', async () => {
    assert.match(await run('app', 'npm', 'install', 'greet'), /added 2 packages/);
    assert.equal(require(at('app/package-lock.json')).packages['node_modules/@test/words'].version, '1.2.0');
    assert.equal(installedBy(), `${GYRE}\n`);
  });

  await t.test('ci, with an empty cache', async () => {
    for (const folder of ['app/node_modules', 'home/.npm']) fs.rmSync(at(folder), { recursive: true });
    assert.match(await run('app', 'npm', 'ci'), /added 2 packages/);
    assert.equal(installedBy(), `${GYRE}\n`);
  });

  await t.test('run', async () => {
    assert.equal(await run('app', 'npm', 'run', '--silent', 'hi', '--', 'a b'), `${GYRE}\nhéllo a b ${GYRE}\n`);
  });

  await t.test('npx, of a package that is not installed', async () => {
    assert.equal(await run('elsewhere', 'npx', '--yes', 'greet', 'you'), `héllo you ${GYRE}\n`);
  });
});
