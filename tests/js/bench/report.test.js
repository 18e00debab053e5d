const assert = require('node:assert/strict');
const fs = require('node:fs');
const { test } = require('node:test');
const { publish, replaceSection } = require('../../../bench/report/document.js');
const { barChart, lineChart } = require('../../../bench/report/plots.js');
const { interleave } = require('../../../bench/rounds.js');
const { tabulate } = require('../../../bench/sections/requests.js');
const { makeFolder } = require('../support/folder.js');

const marked = (name, text) => `<!-- bench:${name} -->\n\n${text}\n\n<!-- /bench:${name} -->`;
const valuesOf = (svg, pattern) => [...svg.matchAll(pattern)].map((match) => Number(match[1]));

test('a table has medians, ranges and ratios, and a peer that fails is not the best', () => {
  const results = {
    hello: { gyre: [9, 10, 8], node: [20, 27, 100], bun: [18, 18, 18], bare: [0.5, 0.5, 0.5] },
    express: { gyre: [200], node: [100], bun: [] },
  };
  assert.deepEqual(tabulate(results, ['node', 'bun']).split('\n'), [
    '| CPU µs a request: median (range) | gyre | node | bun | bare | node / gyre | best peer / gyre |',
    '| --- | --- | --- | --- | --- | --- | --- |',
    '| `node:http` hello world | 9.0 (8.0-10.0) | 27.0 (20.0-100) | 18.0 (18.0-18.0) | 0.50 (0.50-0.50) | 3.00 | 2.00 |',
    '| Express 5, JSON reply | 200 (200-200) | 100 (100-100) | fails |  | 0.50 | 0.50 |',
  ]);
});

test("rounds are interleaved, a peer's failure voids its figures, and gyre's ends the run", async (t) => {
  t.mock.method(console, 'error', () => {});
  let calls = 0;
  const failing = (who) => (name, round) => (name === who && round === 1 ? assert.fail('refused') : ++calls);
  const names = ['gyre', 'node', 'bun'];
  assert.deepEqual(await interleave('row', names, 3, failing('node')), { gyre: [1, 4, 6], node: [], bun: [3, 5, 7] });
  await assert.rejects(interleave('row', names, 3, failing('gyre')), /refused/);
});

test('publishing changes its own section and plots alone', (t) => {
  const page = (text) => `Before.\n${marked('one', text)}\nBetween.\n${marked('two', 'kept')}\n`;
  const at = makeFolder(t, { 'performance.md': page('old'), 'plots/other.svg': 'kept' });
  publish(at(), 'one', { markdown: 'new $&\n', plots: { first: '<svg/>' } });
  assert.equal(fs.readFileSync(at('performance.md'), 'utf8'), page('new $&'));
  assert.deepEqual(fs.readdirSync(at('plots')).sort(), ['first.svg', 'other.svg']);
});

test('a new section goes at the end, and half a pair of markers is refused', () => {
  assert.equal(replaceSection('Text.\n', 'one', 'new'), `Text.\n\n${marked('one', 'new')}\n`);
  for (const page of ['<!-- bench:one -->', '<!-- /bench:one -->', '<!-- /bench:one --><!-- bench:one -->']) {
    assert.throws(() => replaceSection(page, 'one', 'new'), /must have/);
  }
});

test('bars are in proportion, and titles stay text', () => {
  const svg = barChart('a < b', [{ title: 'row', values: { gyre: 5, node: 20, bun: undefined } }]);
  assert.deepEqual(valuesOf(svg, /<rect [^>]*width="([^"]*)"/g), [62.5, 250, 0]);
  assert.match(svg, /<title>a &#60; b<.*>fails</s);
});

test('lines join medians on either scale, and leave out what failed', () => {
  const series = { gyre: [[1], [10, 2, 50], [], [100]], node: [[], [], [], []] };
  const steps = (isLogarithmic) => {
    const svg = lineChart('title', series, { labels: [1, 2, 3, 4], axis: 'count', isLogarithmic });
    assert.doesNotMatch(svg, /NaN|Infinity|undefined|>node</);
    const [first, second, third] = valuesOf(svg, /cy="([^"]*)"/g);
    return Math.round((second - third) / (first - second));
  };
  assert.deepEqual([steps(false), steps(true)], [10, 1]);
});
