// Interleaves measurements, so that the machine's noise falls on all entrants alike.

const { rounded } = require('./table.js');

/** What one entrant's failure does: gyre's ends the run, and another's is reported in its cell. */
function reportFailure(label, name, error) {
  if (name === 'gyre') throw error;
  console.error(`${label}: ${name} fails: ${error.message.split('\n')[0]}`);
}

/**
 * Returns what `measure(name, round)` gave for each name, in a list, which is empty if it ever threw.
 * `figureOf` picks what to show as progress.
 */
async function interleave(label, names, rounds, measure, figureOf = (result) => result) {
  const results = Object.fromEntries(names.map((name) => [name, []]));
  const running = new Set(names);
  for (let round = 0; round < rounds; round++) {
    for (const name of running) {
      try {
        results[name].push(await measure(name, round));
      } catch (error) {
        reportFailure(label, name, error);
        running.delete(name);
        results[name] = [];
      }
    }
    const figures = [...running].map((name) => `${name} ${rounded(figureOf(results[name][round]))}`);
    console.error(`${label}, round ${round + 1} of ${rounds}: ${figures.join(', ')}`);
  }
  return results;
}

module.exports = { interleave };
