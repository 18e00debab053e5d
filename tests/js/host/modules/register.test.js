const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeFolder } = require('../../support/folder');
const { runGyre } = require('../../support/script');

const REGISTER = 'import { register } from "node:module";';

function run(t, files, flags = []) {
  const at = makeFolder(t, files);
  return runGyre(['--no-warnings', ...flags, 'main.mjs'], { cwd: at() });
}

test('hooks get their data, run newest first, and see the imports of later hooks', (t) => {
  const { stdout, stderr } = run(t, {
    'main.mjs': `${REGISTER}
      const { port1, port2 } = new MessageChannel();
      register('./virtual.mjs', { parentURL: import.meta.url, data: port2, transferList: [port2] });
      register('./shout.mjs', import.meta.url);
      console.log((await import('virtual:hello')).default, (await import('./a.cjs')).name);
      port1.once('message', console.log);`,
    'a.cjs': 'exports.name = typeof require;',
    'virtual.mjs': `export const initialize = (port) => port.postMessage('initialised');
      export async function load(url, context, next) {
        if (!url.startsWith('virtual:')) return next(url);
        await new Promise((resolve) => setTimeout(resolve, 1));
        return { shortCircuit: true, format: 'module', source: \`export default "\${url.slice(8)}"\` };
      }`,
    'shout.mjs': `import mark from 'virtual:!';
      console.log('from the thread');
      export const resolve = (name, context, next) => next(name.startsWith('virtual:') ? name + mark : name);`,
  });
  assert.equal(stdout + stderr, 'from the thread\nhello! function\ninitialised\n');
});

test('errors reach the importer, and a failed registration changes nothing', (t) => {
  const { stdout, status } = run(t, {
    'main.mjs': `${REGISTER}
      register('./hooks.mjs', import.meta.url);
      try { register('./missing.mjs', import.meta.url); } catch (error) { console.log(error.code); }
      for (const name of ['throw', 'incomplete', './missing.mjs']) await import(name).catch((e) => console.log(e.code));
      console.log(import.meta.resolve('fs'));`,
    'hooks.mjs': `export function resolve(name, context, next) {
        if (name === 'throw') throw Object.assign(new Error(), { code: 'MINE' });
        return name === 'incomplete' ? { url: 'node:fs' } : next(name);
      }`,
  });
  assert.equal(stdout, 'ERR_MODULE_NOT_FOUND\nMINE\nERR_LOADER_CHAIN_INCOMPLETE\nERR_MODULE_NOT_FOUND\nnode:fs\n');
  assert.equal(status, 0);
});

test('a hook that exits, or can never finish, ends the program', (t) => {
  const statusWith = (body) =>
    run(t, {
      'main.mjs': `${REGISTER} register('./hooks.mjs', import.meta.url); await import('node:fs');`,
      'hooks.mjs': `export const resolve = () => ${body};`,
    }).status;
  assert.equal(statusWith('process.exit(42)'), 42);
  assert.equal(statusWith('new Promise(() => {})'), 13);
});

test('a preloaded module that registers hooks does so once, in time for the entry point', (t) => {
  const files = {
    'main.mjs': 'not JavaScript',
    'preload.cjs': 'require("node:module").register("./hooks.mjs", require("node:url").pathToFileURL(__filename));',
    'hooks.mjs': `console.log('loaded');
      export const load = () => ({ shortCircuit: true, format: 'module', source: 'console.log(import.meta.main)' });`,
  };
  assert.equal(run(t, files, ['--require', './preload.cjs']).stdout, 'loaded\ntrue\n');
});

test('--loader registers hooks, which may give CommonJS that has no file', (t) => {
  const files = {
    'main.mjs': 'import { name } from "./none.cjs"; console.log(name);',
    'hooks.mjs': `export const resolve = (name, { parentURL }) => ({ shortCircuit: true, url: new URL(name, parentURL).href });
      export const load = (url, context, next) =>
        url.endsWith('.cjs') ? { shortCircuit: true, format: 'commonjs', source: 'exports.name = "made";' } : next(url);`,
  };
  assert.equal(run(t, files, ['--loader', './hooks.mjs']).stdout, 'made\n');
});

test('a hook that can never finish holds up only its own import', (t) => {
  const { stdout, stderr, status } = run(t, {
    'main.mjs': `${REGISTER} register('./hooks.mjs', import.meta.url);
      import('never').finally(() => console.log('settled'));
      console.log((await import('node:path')).sep);
      try { import.meta.resolve('never'); } catch (error) { console.log(error.code); }`,
    'hooks.mjs': `export const resolve = (name, _, next) => (name === 'never' ? new Promise(() => {}) : next(name));`,
  });
  assert.deepEqual([stdout, status], ['/\nERR_ASYNC_LOADER_REQUEST_NEVER_SETTLED\n', 0], stderr);
});
