// The lists of tests and of expected failures, and the comparison of a result with them.

const fs = require('node:fs');
const path = require('node:path');

/** The kinds of reason for which a test is expected to fail. */
const KINDS = {
  private: "uses one of Node's private names or flags",
  deliberate: 'contradicts a default or a limit in which gyre differs on purpose',
  missing: 'needs something that gyre lacks',
  detail: "pins a detail of Node's implementation, such as a message's words or the number of writes",
  fault: 'shows a fault in gyre',
  unsteady: 'depends on timing or on the machine, and may pass or fail',
};

/** Lines of tab-separated fields. Empty lines and those that begin with # are skipped. */
function readRows(file) {
  const lines = fs
    .readFileSync(file, 'utf8')
    .replace(/^\uFEFF/, '')
    .split(/\r?\n/);
  return lines.filter((line) => line.trim() !== '' && !line.startsWith('#')).map((line) => line.split('\t'));
}

function readTests(list) {
  return readRows(list).map(([module, file]) => {
    if (!file) throw new Error(`${list}: "${module}" is not a module, a tab and a file`);
    return { list: path.basename(list), module, file };
  });
}

/** A map from a test's file to its kind of reason. */
function readExpectedFailures(list = path.join(__dirname, 'expected-failures.tsv')) {
  const kinds = new Map();
  for (const [file, kind, reason] of readRows(list)) {
    if (!Object.hasOwn(KINDS, kind) || !reason) {
      throw new Error(`${list}: ${file} needs a kind (${Object.keys(KINDS).join(', ')}) and a reason`);
    }
    if (kinds.has(file)) throw new Error(`${list}: ${file} is listed twice`);
    kinds.set(file, kind);
  }
  return kinds;
}

/** A skip or a timeout is not a pass. `kind` is undefined for a test that is not listed as failing. */
function isExpected(status, kind) {
  return kind === 'unsteady' || (status === 'pass') === (kind === undefined);
}

module.exports = { KINDS, isExpected, readExpectedFailures, readTests };
