const { createInterface } = require('node:readline');

/** Returns a function that gives the next line of `input`, or undefined at its end. */
function lineReader(input) {
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  return async () => (await lines.next()).value;
}

module.exports = { lineReader };
