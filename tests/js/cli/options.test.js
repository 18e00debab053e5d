const assert = require('node:assert/strict');
const { test } = require('node:test');
const { makeFolder } = require('../support/folder');
const { runGyre } = require('../support/script');

const withEnv = (variables) => ({ env: { ...process.env, ...variables } });

test('flags end at the script, and preloads come first', (t) => {
  const at = makeFolder(t, {
    'app.js': 'console.log(JSON.stringify([order, process.execArgv, process.argv.slice(1)]));',
    'first.js': 'globalThis.order = ["require"];',
    'second.mjs': 'order.push(await "import");',
  });
  const flags = ['--import', './second.mjs', '-r', './first.js'];
  const { stdout } = runGyre([...flags, 'app', '--help'], { cwd: at() });
  assert.deepEqual(JSON.parse(stdout), [['require', 'import'], flags, [at('app'), '--help']]);
});

test('code comes from -p or standard input, as a script or a module', () => {
  assert.equal(runGyre(['--expose-gc', '-p', 'path.sep + typeof gc']).stdout, '/function\n');
  assert.equal(runGyre([], { input: 'console.log(await import.meta.main)' }).stdout, 'true\n');
  assert.equal(runGyre(['--check'], { input: 'console.log(1)' }).stdout, '');
  assert.equal(runGyre(['--check'], { input: 'a b' }).status, 1);
});

test('env files yield to the environment, and may hold flags', (t) => {
  const at = makeFolder(t, { a: '\uFEFFA=1\r\nB=1\r\nC=1', b: 'B=2\nGYRE_OPTIONS=--title "my app"' });
  const code = '[process.env.A, process.env.B, process.env.C, process.title].join()';
  const { stdout } = runGyre([`--env-file=${at('a')}`, '--env-file', at('b'), '-p', code], withEnv({ C: '3' }));
  assert.equal(stdout, '1,2,3,my app\n');
});

test('process.loadEnvFile() takes a path, and not a descriptor', (t) => {
  const at = makeFolder(t, { '.env': 'LOADED_FROM_FILE=yes' });
  process.loadEnvFile(Buffer.from(at('.env')));
  assert.equal(process.env.LOADED_FROM_FILE, 'yes');
  assert.throws(() => process.loadEnvFile(0), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('a mistake gets one line', () => {
  for (const [args, variables, status, line] of [
    [['--nonsense'], {}, 9, 'bad option: --nonsense'],
    [['-r'], {}, 9, '-r requires an argument'],
    [['--env-file=/no/file'], {}, 9, '/no/file: not found'],
    [['--input-type=cobol'], {}, 9, 'invalid value for --input-type'],
    [['--max-http-header-size=big'], {}, 9, 'invalid value for --max-http-header-size'],
    [['--inspect=70000'], {}, 9, '--inspect takes [host:]port, with a port up to 65535. Got: 70000'],
    [['--watch'], {}, 9, '--watch requires specifying a file'],
    [['--watch-path=/no/file', 'a'], {}, 9, '/no/file: not found'],
    [[], { NODE_OPTIONS: '-e 1' }, 9, '-e is not allowed in NODE_OPTIONS'],
    [['/no/file'], {}, 1, "Error: Cannot find module '/no/file' (MODULE_NOT_FOUND)"],
  ]) {
    const result = runGyre(args, withEnv(variables));
    assert.deepEqual([result.status, result.stderr], [status, `${process.execPath}: ${line}\n`]);
  }
});

test('the standard streams outlive process.execve()', () => {
  const code = 'process.execve(process.execPath, ["gyre", "-p", "6 * 7"], process.env)';
  assert.equal(runGyre(['--no-warnings', '-e', code]).stdout, '42\n');
});

test('--input-type refuses only an ES module as the entry point, so a forked child can inherit it', (t) => {
  const at = makeFolder(t, { 'a.cjs': 'console.log("ran")', 'a.mjs': 'console.log("ran")' });
  const forking = 'import { fork } from "node:child_process"; fork("a.cjs")';
  assert.equal(runGyre(['--input-type=module', '-e', forking], { cwd: at() }).stdout, 'ran\n');
  assert.match(runGyre(['--input-type=module', at('a.mjs')]).stderr, /ERR_INPUT_TYPE_NOT_ALLOWED/);
});
