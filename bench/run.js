// Measures gyre and its peers, and writes the tables and plots. docs/performance.md has the method.
// Usage: gyre bench/run.js [--peers FOLDER] [--rounds N] [--seconds N] [SECTION or WORKLOAD...]
//
// A section goes into docs/ only if it ran whole, with every peer and tool, and for the usual time. Any other goes
// into build/bench/.

const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { parseArgs } = require('node:util');
const { Entrants, PEERS } = require('./entrants.js');
const { publish } = require('./report/document.js');
const { requestSection } = require('./sections/requests.js');

const DOCS = path.join(__dirname, '..', 'docs');
const DRAFTS = path.join(path.dirname(process.execPath), 'bench');
const SECONDS_A_ROUND = 0.6;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { peers: { type: 'string', default: '' }, rounds: { type: 'string' }, seconds: { type: 'string' } },
});

/** A script of its own, which prints Markdown. `accepted` is the one of our options that it shares. */
function scriptSection(name, accepted) {
  const flags = ['peers', accepted].filter((key) => key in options).map((key) => `--${key}=${options[key]}`);
  const command = [path.join(__dirname, `${name}.js`), ...flags];
  const output = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };
  return { run: () => ({ markdown: execFileSync(process.execPath, command, output) }) };
}

const sections = {
  stacks: require('./sections/stacks.js'),
  serving: requestSection('serving'),
  protocols: requestSection('protocols'),
  variety: requestSection('variety'),
  connections: require('./sections/connections.js'),
  loops: require('./sections/loops.js'),
  startup: scriptSection('startup', 'rounds'),
  library: scriptSection('library', 'rounds'),
  load: { ...scriptSection('load', 'seconds'), isOptional: true },
};

function positiveOption(name) {
  if (name in options && !(options[name] > 0)) throw new Error(`--${name} must be a positive number`);
  return options[name] && Number(options[name]);
}

/** The sections to run, each with the rows picked from it. */
function plan() {
  const known = Object.entries(sections).flatMap(([name, { rows = [] }]) => [name, ...rows]);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`No section or workload "${unknown}". There are: ${known.join(', ')}`);
  return Object.entries(sections).flatMap(([name, { rows = [], isOptional }]) => {
    const isNamed = positionals.length > 0 ? positionals.includes(name) : !isOptional;
    const picked = rows.filter((row) => isNamed || positionals.includes(row));
    return isNamed || picked.length > 0 ? { name, picked, isWhole: picked.length === rows.length } : [];
  });
}

async function main() {
  using scratch = fs.mkdtempDisposableSync(path.join(os.tmpdir(), 'gyre-bench-'));
  const entrants = new Entrants(options.peers, scratch.path);
  const [rounds, seconds] = ['rounds', 'seconds'].map(positiveOption);
  const summary = [];
  for (const { name, picked, isWhole } of plan()) {
    const { uses = [], run } = sections[name];
    const missing = [...new Set([...PEERS, ...uses])].filter((each) => !entrants.has(each));
    const skipped = missing.length > 0 ? ` (skipped, as not found: ${missing.join(', ')})` : '';
    console.error(`\n== ${name}${skipped}`);
    const began = performance.now();
    let outcome;
    try {
      const result = await run({ entrants, rounds, seconds: seconds ?? SECONDS_A_ROUND }, picked);
      console.log(`\n${result.markdown}\n`);
      const isPublishable = isWhole && missing.length === 0 && !rounds && !seconds;
      outcome = `written to ${path.relative('.', publish(isPublishable ? DOCS : DRAFTS, name, result))}`;
    } catch (error) {
      console.error(error);
      outcome = 'FAILED';
      process.exitCode = 1;
    }
    summary.push(`${name}: ${Math.round((performance.now() - began) / 1000)} s, ${outcome}${skipped}`);
    console.error(summary.at(-1));
  }
  if (summary.length > 1) console.error(`\n${summary.join('\n')}`);
}

main();
