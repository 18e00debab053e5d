// Reporting with Underscore: collections, compiled templates, timers, both module formats.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const vm = require('node:vm');
const { setTimeout: sleep } = require('node:timers/promises');
const _ = require('underscore');

async function main() {
  const orders = _.range(1, 1001).map((id) => ({ id, city: ['Oslo', 'Köln', 'A&B'][id % 3], total: id % 50 }));
  const rows = _.chain(orders)
    .groupBy('city')
    .map((list, city) => ({ city, total: _.reduce(list, (sum, order) => sum + order.total, 0) }))
    .sortBy('city')
    .value();
  assert.deepEqual(rows, [
    { city: 'A&B', total: 8150 },
    { city: 'Köln', total: 8167 },
    { city: 'Oslo', total: 8183 },
  ]);

  // Templates compile through new Function and use a with statement.
  const page = _.template('<% _.each(rows, function (r) { %><li><%- r.city %>: <%= r.total %></li><% }) %>');
  const html = '<li>A&amp;B: 8150</li><li>Köln: 8167</li><li>Oslo: 8183</li>';
  assert.equal(page({ rows }), html);
  assert.equal(
    _.template('Hi {{ d.name }}', { interpolate: /\{\{(.+?)\}\}/g, variable: 'd' })({ name: 'Ada' }),
    'Hi Ada',
  );
  assert.throws(() => _.template('<% if ( %>'), SyntaxError);
  assert.throws(() => page({}), ReferenceError);

  // The browser bundle and a precompiled template work in a separate context.
  const context = vm.createContext({ rows });
  vm.runInContext(fs.readFileSync(require.resolve('underscore/underscore-umd.js'), 'utf8'), context);
  assert.equal(vm.runInContext(`(${page.source})({ rows })`, context), html);
  const foreign = vm.runInContext('_.range(3)', context);
  // biome-ignore lint/suspicious/useIsArray: the point is that it is another context's array
  assert.ok(!(foreign instanceof Array) && _.isArray(foreign) && _.isEqual(foreign, [0, 1, 2]));
  assert.ok(_.isTypedArray(Buffer.alloc(1)) && _.isEqual(Buffer.from('abc'), Buffer.from('abc')));

  const calls = [];
  const save = _.debounce((n) => calls.push(`save ${n}`), 30);
  const draw = _.throttle((n) => calls.push(`draw ${n}`), 200);
  _.times(5, (n) => {
    save(n);
    draw(n);
  });
  while (calls.length < 3) await sleep(10);
  assert.deepEqual(calls, ['draw 0', 'save 4', 'draw 4']);

  // The "node" export condition gives import and require the same instance.
  const esm = await import('underscore');
  assert.equal(esm.default, _);
  assert.equal(esm.template, _.template);
}

main().then(() => console.log('ok underscore'));
