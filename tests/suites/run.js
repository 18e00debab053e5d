// `make test-suites`: runs packages' own tests on Node and on gyre, from checkouts that the user supplies, and reports
// the tests that pass on Node alone. suites.js has the list.

const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { Sandbox } = require('../node/sandbox.js');
const { checkCheckouts, install, prepare } = require('./checkouts.js');
const { findDifferences, readOutcomes } = require('./outcomes.js');
const { SHARED, SUITES } = require('./suites.js');

const USAGE = `Usage: gyre tests/suites/run.js --suites=DIR --peers=DIR [--only=A,B] [--again]

  --suites=DIR  the folder that holds the checkouts; DIR/.results gets each command's output
  --peers=DIR   the folder that holds node
  --only=A,B    only these packages
  --again       on gyre, run only the commands that differed from Node last time

Node runs each command once, and its output is kept until DIR/.results is removed.
It exits with 1 if there is a difference that suites.js does not explain, and with 2 if it could not run the tests.`;

const SECONDS_FOR_A_COMMAND = 90;

function readOptions() {
  const text = { type: 'string' };
  const { values } = parseArgs({ options: { suites: text, peers: text, only: text, again: { type: 'boolean' } } });
  if (!values.suites || !values.peers) throw new Error(USAGE);
  // Not every shell expands the ~ of `make SUITES=~/folder`.
  const [root, peers] = [values.suites, values.peers].map((to) => path.resolve(to.replace(/^~(?=\/|$)/, os.homedir())));
  const names = values.only ? values.only.split(',') : Object.keys(SUITES);
  const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown !== undefined) throw new Error(`No listed package is called "${unknown}"`);
  const runtimes = { node: fs.realpathSync(path.join(peers, 'node')), gyre: process.execPath };
  return { root, runtimes, again: values.again, suites: names.map((name) => [name, SUITES[name]]) };
}

class Runner {
  constructor(options, sandbox) {
    Object.assign(this, options, { sandbox, results: path.join(options.root, '.results') });
    // Tests start `node` by name, so each runtime gets a folder for PATH in which it is called that.
    for (const [runtime, program] of Object.entries(this.runtimes)) {
      const bin = path.join(this.results, runtime, 'bin');
      fs.rmSync(bin, { recursive: true, force: true });
      fs.mkdirSync(bin, { recursive: true });
      fs.symlinkSync(program, path.join(bin, 'node'));
    }
  }

  /** The outcomes of `command`. A kept result serves in place of a run if `isGoodEnough` accepts its outcomes. */
  async #outcomesOf(runtime, { name, source, file, command }, isGoodEnough) {
    const record = path.join(this.results, runtime, name, `${(file || 'all').replaceAll('/', '-')}.json`);
    const kept = fs.existsSync(record) && JSON.parse(fs.readFileSync(record, 'utf8'));
    if (kept.source === source && kept.command === command && isGoodEnough(readOutcomes(kept)))
      return readOutcomes(kept);

    const setUp = `cd test && PATH=$PWD/.results/${runtime}/bin:$PATH && cd ${name}`;
    const result = await this.sandbox.execute(['bash', '-c', `${setUp} && ${command}`]);
    fs.mkdirSync(path.dirname(record), { recursive: true });
    fs.writeFileSync(record, JSON.stringify({ source, command, ...result }));
    return readOutcomes(result);
  }

  /** Prints a suite's row, and its differences. Returns how many of those are unexplained. */
  async run(name, { source, needs, command, each, except = [], differences = {} }) {
    const folder = path.join(this.root, name);
    const version = prepare(folder, needs);
    const files = each ? fs.globSync(each, { cwd: folder, exclude: except }).sort() : [''];
    const counts = { node: 0, gyre: 0, failedOnNode: 0 };
    let unexplained = 0;
    for (const file of files) {
      const job = { name, source, file, command: `${command} ${file}` };
      const node = await this.#outcomesOf('node', job, () => true);
      const gyre = await this.#outcomesOf(
        'gyre',
        job,
        (kept) => this.again && findDifferences(node, kept).length === 0,
      );
      counts.node += node.passed.length;
      counts.gyre += gyre.passed.length;
      counts.failedOnNode += node.failed.length;
      for (const test of findDifferences(node, gyre)) {
        const reason = Object.entries(differences).find(([start]) => test.startsWith(start))?.[1];
        if (!reason) unexplained++;
        console.log(`  ${reason ? 'Known' : 'Unexpected'}: ${name} ${file} ${test}${reason ? `: ${reason}` : ''}`);
      }
    }
    console.log(
      `${name} ${version}: ${counts.gyre} pass on gyre, ${counts.node} on Node, where ${counts.failedOnNode} fail`,
    );
    if (counts.node > 0) return unexplained;
    console.log(`  Unexpected: ${name} passes nothing on Node, so nothing was compared`);
    return unexplained + 1;
  }
}

async function main() {
  const options = readOptions();
  checkCheckouts(options.root, options.suites);
  install(options.root, SHARED);
  using sandbox = new Sandbox({ suite: options.root, folder: '.', seconds: SECONDS_FOR_A_COMMAND });
  const runner = new Runner(options, sandbox);
  let unexplained = 0;
  for (const [name, suite] of options.suites) unexplained += await runner.run(name, suite);
  console.log(`${options.suites.length} suites, ${unexplained} unexpected differences`);
  return unexplained === 0 ? 0 : 1;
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
