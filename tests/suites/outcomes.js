// Reads the outcomes of tests from a command's output, and compares those of two runtimes.

const TAP = /^\s*(not )?ok \d+\b(?: -)? ?(.*)$/;
const JEST = /^\s*(?:(✕)|✓) (.*)$/;

/** Times, ports and pids make a test's name differ from run to run. */
const steady = (name) => name.replace(/ # time ?=.*| \(\d+ ?m?s\)$/, '').replace(/\d{4,}/g, 'N');

/**
 * The names of the tests that `passed` and `failed`. A skipped test is in neither list.
 * A command that reports no tests counts as one, and so does a crash or a hang that no failed test explains.
 */
function readOutcomes({ status, output }) {
  const outcomes = { passed: [], failed: [] };
  for (const line of output.split(/\r?\n/)) {
    const [, isFailure, name] = TAP.exec(line) ?? JEST.exec(line) ?? [];
    if (name === undefined || /# (SKIP|TODO)/i.test(name)) continue;
    outcomes[isFailure ? 'failed' : 'passed'].push(steady(name));
  }
  if (status === 'timeout' || (status === 'fail' && outcomes.failed.length === 0)) outcomes.failed.push(`(${status})`);
  if (status === 'pass' && outcomes.passed.length + outcomes.failed.length === 0) outcomes.passed.push('(pass)');
  return outcomes;
}

/** The tests that fail on gyre alone, and a line for those that pass on Node and did not run on gyre. */
function findDifferences(node, gyre) {
  const differences = [...gyre.failed];
  for (const name of node.failed) if (differences.includes(name)) differences.splice(differences.indexOf(name), 1);
  const absent = node.passed.length - gyre.passed.length - differences.length;
  return absent > 0 ? [...differences, `(did not run: ${absent})`] : differences;
}

module.exports = { findDifferences, readOutcomes };
