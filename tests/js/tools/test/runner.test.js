const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { run, test } = require('node:test');

const PRELUDE = "const { test, suite, before, after, beforeEach, afterEach } = require('node:test');";

function project(t, sources) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'gyre tests é '));
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  for (const [name, source] of Object.entries(sources)) fs.writeFileSync(path.join(cwd, name), PRELUDE + source);
  return { cwd, gyre: (...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' }) };
}

const results = ({ stdout }) => stdout.match(/(?<=^ *)(not )?ok .*/gm);

test('each way of ending is reported in order, and counted', (t) => {
  const { gyre } = project(t, {
    'a.js': `
      suite('suite', { concurrency: true }, () => {
        test('slow', (t, done) => setTimeout(done, 5));
        test('throws later', () => new Promise(() => setImmediate(() => { throw new Error('late'); })));
      });
      test('rejects', () => new Promise(() => Promise.reject(new Error('stray'))));
      test('plan', (t) => t.plan(1));
      test('stalls', () => new Promise(() => {}));
      test('times out', { timeout: 1 }, () => new Promise(() => {}));
      test.skip('skipped');
      test.todo('todo', () => { throw 1; });`,
  });
  const ran = gyre('--test', '--test-reporter=tap', 'a.js');
  assert.deepEqual(results(ran), [
    'ok 1 - slow',
    'not ok 2 - throws later',
    'not ok 1 - suite',
    'not ok 2 - rejects',
    'not ok 3 - plan',
    'not ok 4 - stalls',
    'not ok 5 - times out',
    'ok 6 - skipped # SKIP',
    'not ok 7 - todo # TODO',
  ]);
  assert.match(ran.stdout, /# tests 8\n# suites 1\n# pass 1\n# fail 3\n# cancelled 2\n# skipped 1\n# todo 1\n/);
  assert.equal(ran.status, 1);
});

test('hooks run around tests, and clean up after a failure', (t) => {
  const { gyre } = project(t, {
    'a.js': `
      const say = (word) => () => process.stderr.write(word + ' ');
      before(say('before')); after(say('after')); beforeEach(say('each')); afterEach(say('/each'));
      suite('suite', () => { afterEach(say('/inner')); test('fails', () => { throw 1; }); });
      suite('broken', () => { before(() => { throw 1; }); test('never', say('never')); after(say('/broken')); });
      test('passes', say('body'));`,
  });
  assert.equal(gyre('a.js').stderr, 'before each /inner /each /broken each body /each after ');
});

test('a file fails if it crashes, hangs, leaves early or exits non-zero', (t) => {
  const { gyre } = project(t, {
    'crash.test.js': "test('kill', () => process.kill(process.pid, 'SIGKILL'));",
    'early.test.js': "test('exit', () => process.exit(0)); test('next');",
    'hang.js': "test('spin', () => { for (;;); });",
    'status.test.js': 'process.exitCode = 3;',
    'syntax.test.js': '}',
    'throw.test.js': "test.skip('declared'); throw new Error('at the top');",
  });
  const ran = gyre('--test', '--test-concurrency=2', '--test-reporter=tap');
  assert.deepEqual(
    results(ran).flatMap((line) => line.match(/(?<=^not ok \d+ - ).*/) ?? []),
    ['crash.test.js', 'exit', 'next', 'status.test.js', 'syntax.test.js', 'throw.test.js'],
  );
  assert.equal(ran.status, 1);
  assert.deepEqual(results(gyre('--test', '--test-timeout=1', '--test-reporter=tap', 'hang.js')), [
    'not ok 1 - hang.js',
  ]);
  assert.match(gyre('--test', 'missing.js').stderr, /Could not find 'missing.js'/);
});

test('names and `only` choose tests', (t) => {
  const { gyre } = project(t, { 'a.js': "suite('s', () => { test('one'); test.only('two'); }); test('three');" });
  const chosen = (flag) => results(gyre('--test', '--test-reporter=tap', flag, 'a.js'));
  assert.deepEqual(chosen('--test-only'), ['ok 1 - two', 'ok 1 - s']);
  assert.deepEqual(chosen('--test-name-pattern=/^s ONE/i'), ['ok 1 - one', 'ok 1 - s']);
  assert.deepEqual(chosen('--test-skip-pattern=^s$'), ['ok 1 - three']);
});

test('a snapshot survives quoting and catches a change', (t) => {
  const { gyre } = project(t, {
    'a.js': "test('`', (t) => t.assert.snapshot('`$' + '{}\\\\\\r' + process.argv[2], { serializers: [] }));",
  });
  assert.match(gyre('a.js', 'x').stdout, /Missing snapshots can be generated/);
  assert.equal(gyre('--test-update-snapshots', 'a.js', 'x').status, 0);
  assert.deepEqual([gyre('a.js', 'x').status, gyre('a.js', 'y').status], [0, 1]);
});

test("a test's name stays text in TAP and JUnit", (t) => {
  const { gyre } = project(t, { 'a.js': 'test(\'<a & "b">\\n# SKIP\');' });
  assert.deepEqual(results(gyre('--test-reporter=tap', 'a.js')), ['ok 1 - <a & "b">\\\\n\\# SKIP']);
  assert.match(gyre('--test-reporter=junit', 'a.js').stdout, /name="&lt;a &amp; &quot;b&quot;&gt;&#10;# SKIP"/);
});

test('JUnit tells apart the tests of suites that have the same name', (t) => {
  const { gyre } = project(t, {
    'a.js':
      "test('top'); for (const name of ['users', 'orders']) suite(name, () => suite('GET', () => test('works')));",
  });
  const { stdout } = gyre('--test-reporter=junit', 'a.js');
  assert.deepEqual(stdout.match(/(?<=classname=")[^"]*/g), ['test', 'users.GET', 'orders.GET']);
});

test('--test looks inside a folder, and only a name that does not exist is an error', (t) => {
  const { cwd, gyre } = project(t, { 'top.test.js': "test('top')" });
  for (const folder of ['é [1]/unit', 'empty']) fs.mkdirSync(path.join(cwd, folder), { recursive: true });
  for (const name of ['a.test.js', 'unit/b.test.js', 'helper.js'])
    fs.writeFileSync(path.join(cwd, 'é [1]', name), `${PRELUDE} test('${name}')`);
  const outcome = (...names) => {
    const ran = gyre('--test', '--test-reporter=tap', ...names);
    return [ran.status, ...(results(ran) ?? [])];
  };
  assert.deepEqual(outcome('é [1]/'), [0, 'ok 1 - a.test.js', 'ok 2 - unit/b.test.js']);
  assert.deepEqual(outcome('./é [1]/unit', 'top.test.js'), [0, 'ok 1 - top', 'ok 2 - unit/b.test.js']);
  assert.deepEqual(outcome('empty', 'none/*.js'), [0]);
  assert.deepEqual(outcome('top.test.js', 'none'), [1]);
});

test('run() streams results with their errors', async (t) => {
  const { cwd } = project(t, { 'a.js': "test('differs', (t) => t.assert.deepStrictEqual([1n], [NaN]));" });
  const events = await run({ cwd, files: ['a.js'] }).toArray();
  const { name, line, details } = events.find(({ type }) => type === 'test:fail').data;
  const { code, actual, expected } = details.error.cause;
  assert.deepEqual([name, line, code, actual, expected], ['differs', 1, 'ERR_ASSERTION', [1n], [NaN]]);
  assert.equal(events.at(-1).data.success, false);
});

test('a `before` hook at the top runs at once, unless an earlier one is still running', (t) => {
  const { gyre } = project(t, {
    'a.js': `
      const say = (word) => () => process.stderr.write(word);
      before(say('a')); before(say('b')); say('c')();
      before(() => new Promise(setImmediate).then(say('d'))); before(say('e')); test(say('f'));`,
  });
  assert.equal(gyre('a.js').stderr, 'abcdef');
});

test('a test may wait for a timer that does not keep the loop alive', (t) => {
  const { gyre } = project(t, {
    'a.js': `
      test('waits', () => require('node:events').once(AbortSignal.timeout(50), 'abort'));
      test('stalls', () => new Promise(() => setTimeout(() => {}, 50).unref()));`,
  });
  assert.deepEqual(results(gyre('--test', '--test-reporter=tap', 'a.js')), ['ok 1 - waits', 'not ok 2 - stalls']);
});

test("TAP shows an assertion's values as YAML", (t) => {
  const { gyre } = project(t, { 'a.js': `test('a', (t) => t.assert.deepEqual({ a: [1], 'b c': null }, new Map()));` });
  const { stdout } = gyre('--test-reporter=tap', 'a.js');
  assert.match(stdout, /expected: 'Map\(0\) {}'\n {2}actual:\n {4}a:\n {6}0: 1\n {4}"b c": ~\n/);
});

test('every reporter survives a thrown value that cannot be inspected', (t) => {
  const { gyre } = project(t, {
    'a.js': `test('a', () => { throw { marker: 1, [Symbol.for('nodejs.util.inspect.custom')]() { throw 2; } }; });`,
  });
  for (const reporter of ['spec', 'tap', 'dot', 'junit']) {
    for (const flags of [[], ['--test']])
      assert.match(gyre(...flags, `--test-reporter=${reporter}`, 'a.js').stdout, /marker: 1/, `${reporter} ${flags}`);
  }
});
