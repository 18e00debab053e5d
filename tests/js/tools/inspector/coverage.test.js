const assert = require('node:assert/strict');
const fs = require('node:fs');
const { run, test } = require('node:test');
const { makeFolder } = require('../../support/folder.js');
const { runGyre } = require('../../support/script.js');

// Long enough for the compile cache, whose bytecode has no counters.
const LIBRARY = `exports.sign = (n) => {
  if (n < 0) {
    return -1;
  }
  return 1;
};
exports.unused = () => {
  return 0;
};
// ${'padding '.repeat(40)}
`;

const isSign = ({ functionName }) => functionName === 'exports.sign';

function cover(at, script, env) {
  fs.rmSync(at('out'), { recursive: true, force: true });
  const { stderr } = runGyre(['-e', script], { cwd: at(), env: { ...process.env, NODE_V8_COVERAGE: 'out', ...env } });
  const files = fs.readdirSync(at('out')).map((name) => JSON.parse(fs.readFileSync(at('out', name))));
  const scripts = files.flatMap(({ result }) => result.filter(({ url }) => url.endsWith('/lib.js')));
  return {
    stderr,
    files,
    counts: scripts.map(({ functions }) => functions.find(isSign).ranges.map(({ count }) => count)),
  };
}

test('NODE_V8_COVERAGE has the counts of every way to end, and of workers and children', (t) => {
  const at = makeFolder(t, { 'lib.js': LIBRARY });
  const use = `require(${JSON.stringify(at('lib.js'))}).sign(1);`;
  const inWorker = (then) =>
    `const w = new worker_threads.Worker(${JSON.stringify(`${use} console.log(); setInterval(() => {}, 1000)`)}, { eval: true });
    w.stdout.once('data', () => ${then})`;
  const scripts = [
    use,
    `${use} process.exit(2)`,
    `${use} throw 1`,
    `${use} process.kill(process.pid)`,
    inWorker('w.terminate()'),
    inWorker('process.exit()'),
    `child_process.execFileSync(process.execPath, ['-e', ${JSON.stringify(use)}], { cwd: '/', env: {} })`,
  ];
  for (const script of scripts) assert.deepEqual(cover(at, script).counts, [[1, 0]], script);
});

test('the compile cache neither spoils counts nor keeps counters', (t) => {
  const at = makeFolder(t, { 'lib.js': LIBRARY });
  const env = { NODE_COMPILE_CACHE: at('cache'), NODE_DISABLE_COMPILE_CACHE: '' };
  const script = `console.log(require('./lib.js').sign(1))`;
  for (let round = 0; round < 2; round++) {
    assert.deepEqual(cover(at, script, env).counts, [[1, 0]]);
    assert.equal(runGyre(['-e', script], { cwd: at(), env: { ...process.env, ...env } }).stdout, '1\n');
  }
});

test('takeCoverage() counts afresh, stopCoverage() ends it, and source maps are kept', (t) => {
  const map = JSON.stringify({ version: 3, sources: ['lib.ts'], mappings: 'AAAA' });
  const at = makeFolder(t, { 'lib.js': `${LIBRARY}//# sourceMappingURL=lib.map`, 'lib.map': map });
  const take = `require('./lib.js').sign(1); v8.takeCoverage();`;
  const { files, counts } = cover(at, `${take} ${take} v8.stopCoverage(); ${take}`);
  assert.deepEqual(counts, [
    [1, 0],
    [1, 0],
  ]);
  const [[url, { data, lineLengths }]] = Object.entries(files[0]['source-map-cache']);
  assert.deepEqual([data.sources, lineLengths[0]], [[url.replace(/js$/, 'ts')], 23]);
});

test('offsets fit a file as it is saved, with or without a byte order mark', (t) => {
  const unused = 'function unused() {\r\n  return "url";\r\n}';
  const starts = ['', '\uFEFF', '\uFEFF#!/usr/bin/env gyre\r\n'];
  const files = {};
  for (const [index, start] of starts.entries()) {
    for (const name of ['required.cjs', 'imported.cjs', 'imported.mjs', 'imported.mts', 'compiled.own'])
      files[`é ${index} ${name}`] = `${start}0; ${unused}\r\n`;
  }
  delete files['é 2 compiled.own'];
  const at = makeFolder(t, files);
  const script = `
    require.extensions['.own'] = (module, file) => module._compile(fs.readFileSync(file, 'utf8'), file);
    for (const name of ${JSON.stringify(Object.keys(files))}) name.includes('imported') ? import('./' + name) : require('./' + name);`;
  const [{ result }] = cover(at, script).files;
  for (const [name, text] of Object.entries(files)) {
    const { functions } = result.find(({ url }) => url.endsWith(encodeURI(name)));
    const parts = functions.map(({ ranges: [{ startOffset, endOffset }] }) => text.slice(startOffset, endOffset));
    assert.deepEqual(parts.slice(0, 2), [text, unused], name);
  }
});

const PROJECT = {
  // With a byte order mark and CRLF.
  'src/lib.js': `\uFEFF${LIBRARY.replaceAll('\n', '\r\n')}`,
  'a.test.js': `require('node:test')('a', () => require('./src/lib.js').sign(1));`,
  'b.test.js': `require('node:test')('b', () => require('./src/lib.js').sign(-1));`,
};

test('--test adds up its processes, leaves the tests out, and heeds thresholds', (t) => {
  const at = makeFolder(t, { ...PROJECT, 'tmp/.keep': '' });
  const { NODE_TEST_CONTEXT, ...env } = process.env;
  const reporters = ['tap', 'lcov'].map((name) => `--test-reporter=${name}`);
  const destinations = ['stdout', 'lcov.info'].map((name) => `--test-reporter-destination=${name}`);
  const flags = ['--test', '--experimental-test-coverage', '--test-coverage-lines=95', ...reporters, ...destinations];
  const { status, stdout } = runGyre(flags, { cwd: at(), env: { ...env, TMPDIR: at('tmp') } });
  assert.match(stdout, /^# {2}lib\.js +\| +90\.00 \| +100\.00 \| +50\.00 \| 8$/m);
  assert.match(stdout, /90\.00% line coverage does not meet threshold of 95%/);
  assert.equal(status, 1);
  const lcov = fs.readFileSync(at('lcov.info'), 'utf8');
  assert.match(
    lcov,
    /^TN:\nSF:src\/lib\.js\nFN:1,exports\.sign\n[\s\S]*FNDA:2,exports\.sign[\s\S]*DA:3,1\n[\s\S]*LH:9\nLF:10\nend_of_record\n$/,
  );
  assert.deepEqual(fs.readdirSync(at('tmp')), ['.keep']);
});

test('a line that each process misses in another way is not covered', async (t) => {
  const calling = (args) => `require('node:test')('t', () => require('./lib.js')(${args}));`;
  const at = makeFolder(t, {
    'lib.js': `module.exports = (a, b) => {
      if (a) {
        if (b) {
          return 1;
        }
        return 2;
      }
      return 3;
    };`,
    'a.test.js': calling('true, true'),
    'b.test.js': calling('false'),
  });
  const events = await run({ cwd: at(), coverage: true }).toArray();
  const [{ lines }] = events.find(({ type }) => type === 'test:coverage').data.summary.files;
  assert.deepEqual(
    lines.map(({ count }) => count),
    [2, 2, 1, 1, 1, 0, 1, 1, 2],
  );
});

test('run() reports coverage, with globs', async (t) => {
  const at = makeFolder(t, PROJECT);
  const events = await run({ cwd: at(), coverage: true, coverageExcludeGlobs: ['a.*', 'src/**'] }).toArray();
  const { summary } = events.find(({ type }) => type === 'test:coverage').data;
  assert.deepEqual(
    summary.files.map(({ path }) => path),
    [at('b.test.js')],
  );
});
