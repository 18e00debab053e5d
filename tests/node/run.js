// `make test-node`: runs Node's own tests from a checkout that the user supplies, and compares the results with
// expected-failures.tsv. docs/contributing.md says where to get the suite.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { KINDS, isExpected, readExpectedFailures, readTests } = require('./lists.js');
const { Sandbox } = require('./sandbox.js');

const USAGE = `Usage: gyre tests/node/run.js --suite=DIR [OPTIONS] [-- RUNTIME [ARGS...]]

  --suite=DIR      the folder that holds test/ of Node 25.8.1
  --only=A,B       only these modules, or these files by name
  --list=FILE      in place of tests.txt and more.txt
  --jobs=N         tests at a time (one for each core)
  --timeout=S      seconds for a test (20)
  --results=FILE   write each test's status, module, file and seconds
  --verbose        print the output of expected failures too

With the path of another RUNTIME, it prints that one's score, and expects every test to pass.
It exits with 1 if a result is not as expected, and with 2 if it could not run the tests.`;

// A score means something only if each way of failing gives a failure. `passing` alone must succeed.
const CANARIES = {
  'passing.js': "console.log('canary ' + 6 * 7);",
  'assert.js': "require('assert').strictEqual(1, 2);",
  'must-call.js': "require('../common').mustCall();",
  'async-throw.js': "setTimeout(() => { throw new Error('canary'); }, 1);",
  'rejection.js': "(async () => { await 0; throw new Error('canary'); })();",
  'esm.mjs': "await 0; throw new Error('canary');",
  'node-test.js': "require('node:test').test('canary', () => { throw new Error('canary'); });",
};

function readOptions() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      suite: { type: 'string' },
      only: { type: 'string' },
      list: {
        type: 'string',
        multiple: true,
        default: ['tests.txt', 'more.txt'].map((name) => path.join(__dirname, name)),
      },
      jobs: { type: 'string', default: `${os.availableParallelism()}` },
      timeout: { type: 'string', default: '20' },
      results: { type: 'string' },
      verbose: { type: 'boolean' },
    },
  });
  if (!values.suite) throw new Error(`Say where Node's tests are: make test-node SUITE=DIR\n\n${USAGE}`);
  // Not every shell expands the ~ of `make SUITE=~/folder`.
  const suite = path.resolve(values.suite.replace(/^~(?=\/|$)/, os.homedir()));
  if (!fs.existsSync(path.join(suite, 'test/common')))
    throw new Error(`${suite} has no test/common, so it is not Node's suite`);
  const [jobs, seconds] = [Number(values.jobs), Number(values.timeout)];
  if (!Number.isInteger(jobs) || jobs < 1) throw new Error('--jobs must be a whole number from 1');
  if (!(seconds > 0 && seconds <= 86_400)) throw new Error("--timeout must be a number of seconds, up to a day's");
  const [program = process.execPath, ...args] = positionals;
  fs.accessSync(program, fs.constants.X_OK);
  return {
    ...values,
    suite,
    jobs,
    seconds,
    runtime: [path.resolve(program), ...args],
    isGyre: positionals.length === 0,
  };
}

function selectTests({ list, only, suite }) {
  let tests = list.flatMap(readTests);
  if (only) {
    const names = only.split(',');
    const has = (test, name) => [test.module, test.file, path.basename(test.file)].includes(name);
    const unknown = names.find((name) => !tests.some((test) => has(test, name)));
    if (unknown !== undefined) throw new Error(`No listed module or test is called "${unknown}"`);
    tests = tests.filter((test) => names.some((name) => has(test, name)));
  }
  if (tests.length === 0) throw new Error('The list has no tests');
  const absent = tests.find(({ file }) => !fs.existsSync(path.join(suite, file)));
  if (absent) throw new Error(`${suite} lacks ${absent.file}. The lists are for the tests of Node 25.8.1.`);
  return tests;
}

async function checkSandbox(sandbox) {
  const probe = await sandbox.execute(['true']).catch((error) => ({ output: error.message }));
  if (probe.status !== 'pass') {
    throw new Error(`The tests need user namespaces, overlayfs, ip and util-linux 2.38 or later:\n${probe.output}`);
  }
  for (const [name, source] of Object.entries(CANARIES)) {
    const { status, output } = await sandbox.runCanary(name, source);
    const isRight = name === 'passing.js' ? status === 'pass' && output.includes('canary 42') : status === 'fail';
    if (!isRight)
      throw new Error(`The runtime's exit status cannot be trusted. This gave "${status}": ${source}\n${output}`);
  }
}

/** Gives each test its `status`, `seconds` and `output`. */
async function runAll(sandbox, tests, jobs) {
  const queue = tests.values();
  const work = async () => {
    for (const test of queue) {
      const { output, ...outcome } = await sandbox.runTest(test.file);
      Object.assign(test, outcome, { output: output.slice(-4000).trimEnd() });
    }
  };
  await Promise.all(Array.from({ length: jobs }, work));
}

function printScores(tests) {
  const row = (name, group) => {
    const passed = group.filter(({ status }) => status === 'pass').length;
    const cells = [passed, group.length, ((100 * passed) / group.length).toFixed(1)];
    console.log(name.padEnd(20) + cells.map((cell) => `${cell}`.padStart(7)).join(''));
  };
  for (const [list, listed] of Map.groupBy(tests, (test) => test.list)) {
    console.log(`\n${list.padEnd(20)} passed  total      %`);
    for (const [module, group] of Map.groupBy(listed, (test) => test.module)) row(module, group);
    row('total', listed);
  }
}

async function main() {
  const options = readOptions();
  const tests = selectTests(options);
  const expected = options.isGyre ? readExpectedFailures() : new Map();
  const isSurprise = (test) => !isExpected(test.status, expected.get(test.file));
  if (options.results) fs.writeFileSync(options.results, '');
  using sandbox = new Sandbox(options);
  await checkSandbox(sandbox);

  console.log(`Running ${tests.length} tests, ${options.jobs} at a time.`);
  await runAll(sandbox, tests, options.jobs);
  // Some of the suite's tests fail by chance on a busy machine, so a new failure is tried again, alone.
  const doubtful = options.isGyre ? tests.filter((test) => test.status !== 'pass' && isSurprise(test)) : [];
  await runAll(sandbox, doubtful, 1);

  const failures = tests.filter(({ status }) => status !== 'pass');
  for (const test of failures) {
    if (options.verbose || (options.isGyre && isSurprise(test)))
      console.log(`\n=== ${test.status} ${test.file}\n${test.output}`);
  }
  if (options.results) {
    const lines = tests.map(
      ({ status, module, file, seconds }) => `${status}\t${module}\t${file}\t${seconds.toFixed(2)}\n`,
    );
    fs.writeFileSync(options.results, lines.join(''));
  }
  printScores(tests);
  console.log();
  for (const [kind, meaning] of Object.entries(KINDS)) {
    const count = failures.filter(({ file }) => expected.get(file) === kind).length;
    if (count > 0) console.log(`${`${count}`.padStart(4)} failed as expected, of the kind "${kind}": ${meaning}`);
  }
  for (const { file, status } of doubtful) if (status === 'pass') console.log(`Passed only at the second try: ${file}`);
  const surprises = tests.filter(isSurprise);
  for (const { file, status } of surprises) {
    console.log(
      `Unexpected ${status === 'fail' ? 'failure' : status}: ${file}${status === 'pass' ? ' (remove it from expected-failures.tsv)' : ''}`,
    );
  }
  console.log(`${tests.length - failures.length} passed, ${failures.length} did not, ${surprises.length} unexpected`);
  return surprises.length === 0 ? 0 : 1;
}

main().then(
  (status) => {
    process.exitCode = status;
  },
  (error) => {
    console.error(error.message);
    process.exitCode = 2;
  },
);
