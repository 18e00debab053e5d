// The parts of a Markdown table of figures.

const median = (figures) => figures.toSorted((a, b) => a - b)[figures.length >> 1];
const rounded = (figure) => figure.toFixed(figure < 1 ? 2 : figure < 100 ? 1 : 0);

/** The median and the range. No figures at all is a server that failed. */
function cell(figures) {
  if (!figures) return '';
  if (figures.length === 0) return 'fails';
  return `${rounded(median(figures))} (${rounded(Math.min(...figures))}-${rounded(Math.max(...figures))})`;
}

const ratio = (above, below) => (Number.isFinite(above / below) ? (above / below).toFixed(2) : '');
const row = (cells) => `| ${cells.join(' | ')} |`;
const table = (heading, rows) => [heading, heading.map(() => '---'), ...rows].map(row).join('\n');

module.exports = { cell, median, ratio, rounded, row, table };
