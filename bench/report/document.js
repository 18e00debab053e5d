// Puts a section's results into performance.md and plots/, and leaves the rest of the page as it is.

const fs = require('node:fs');
const path = require('node:path');

const PAGE = 'performance.md';

/** Replaces what is between the section's markers. A page without them gets them at its end. */
function replaceSection(page, name, markdown) {
  const [opening, closing] = [`<!-- bench:${name} -->`, `<!-- /bench:${name} -->`];
  const block = `${opening}\n\n${markdown.trim()}\n\n${closing}`;
  const [start, end] = [page.indexOf(opening), page.indexOf(closing)];
  if (start < 0 && end < 0) return `${page}\n${block}\n`;
  if (start < 0 || end < start) throw new Error(`${PAGE} must have ${opening} and then ${closing}`);
  return page.slice(0, start) + block + page.slice(end + closing.length);
}

function publish(folder, name, { markdown, plots = {} }) {
  const file = path.join(folder, PAGE);
  const page = replaceSection(fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '', name, markdown);
  fs.mkdirSync(path.join(folder, 'plots'), { recursive: true });
  for (const [plot, svg] of Object.entries(plots)) fs.writeFileSync(path.join(folder, 'plots', `${plot}.svg`), svg);
  fs.writeFileSync(file, page);
  return file;
}

module.exports = { publish, replaceSection };
