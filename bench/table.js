// The parts of a Markdown table of figures.

const median = (sorted) => sorted[sorted.length >> 1];
const cell = (sorted) =>
  sorted ? `${median(sorted).toFixed(1)} (${sorted[0].toFixed(1)}-${sorted.at(-1).toFixed(1)})` : '';
const row = (cells) => `| ${cells.join(' | ')} |`;

module.exports = { cell, median, row };
