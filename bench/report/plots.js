// Charts as SVG. They have no background, and mid-tone colours, so that they read on light and dark pages.

const { median, rounded } = require('../table.js');

const WIDTH = 720;
const INK = '#768390';
const COLOURS = {
  gyre: '#2f81f7',
  node: '#3a9a48',
  bun: '#db61a2',
  deno: '#b58407',
  nginx: '#1b9aaa',
  apache: '#e5534b',
};
const LINE_HEIGHT = 16;

const colourOf = (name) => COLOURS[name] ?? INK;
const weightOf = (name) => (name === 'gyre' ? 700 : 400);
const escaped = (words) => String(words).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

function element(name, attributes, content) {
  const shown = (value) => (typeof value === 'number' ? Number(value.toFixed(2)) : escaped(value));
  const list = Object.entries(attributes).map(([key, value]) => ` ${key}="${shown(value)}"`);
  return `<${name}${list.join('')}${content === undefined ? '/>' : `>${content}</${name}>`}`;
}

const text = (x, y, words, more) => element('text', { x, y, ...more }, escaped(words));
const line = (x1, y1, x2, y2, more) => element('line', { x1, y1, x2, y2, ...more });

function chart(title, height, parts) {
  const frame = { xmlns: 'http://www.w3.org/2000/svg', viewBox: `0 0 ${WIDTH} ${height}`, width: WIDTH, height };
  const style = { role: 'img', fill: INK, 'font-family': 'system-ui, sans-serif', 'font-size': 13 };
  const heading = [element('title', {}, escaped(title)), text(0, 18, title, { 'font-size': 16, 'font-weight': 600 })];
  return `${element('svg', { ...frame, ...style }, `\n${[...heading, ...parts].join('\n')}\n`)}\n`;
}

/** Each group, `{ title, values }`, is a panel with its own scale from zero. A missing value is a failure. */
function barChart(title, groups) {
  const [columns, labelWidth, longest, pitch] = [2, 44, 250, 20];
  const panelHeight = Object.keys(groups[0].values).length * pitch + 38;
  const parts = groups.flatMap(({ title, values }, index) => {
    const left = ((index % columns) * WIDTH) / columns;
    const top = 50 + Math.floor(index / columns) * panelHeight;
    const most = Math.max(...Object.values(values).map((value) => value ?? 0));
    const bars = Object.entries(values).flatMap(([name, value], i) => {
      const [x, y, width] = [left + labelWidth, top + 9 + i * pitch, value ? (longest * value) / most : 0];
      const style = { 'font-weight': weightOf(name) };
      return [
        text(left, y + 12, name, style),
        element('rect', { x, y, width, height: 15, rx: 2, fill: colourOf(name) }),
        text(x + width + 6, y + 12, value === undefined ? 'fails' : rounded(value), style),
      ];
    });
    return [text(left, top, title, { 'font-size': 14, 'font-weight': 600 }), ...bars];
  });
  return chart(title, 30 + Math.ceil(groups.length / columns) * panelHeight, parts);
}

/** Round values, evenly spaced on the axis, that span the figures. */
function ticksFor(figures, isLogarithmic) {
  const most = Math.max(...figures);
  if (isLogarithmic) {
    const lowest = Math.floor(Math.log10(Math.min(...figures)));
    return Array.from({ length: Math.floor(Math.log10(most)) - lowest + 2 }, (_, i) => Number(`1e${lowest + i}`));
  }
  const power = 10 ** Math.floor(Math.log10(most / 6));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each * 6 >= most);
  return Array.from({ length: Math.ceil(most / step) + 1 }, (_, i) => i * step);
}

/** Each series has a list of figures for each label. The line joins the medians, and whiskers show the range. */
function lineChart(title, series, { labels, axis, isLogarithmic }) {
  const [left, right, top, bottom] = [56, WIDTH - 90, 44, 320];
  const ticks = ticksFor(Object.values(series).flat(2), isLogarithmic);
  const scale = isLogarithmic ? Math.log : (value) => value;
  const share = (value) => (scale(value) - scale(ticks[0])) / (scale(ticks.at(-1)) - scale(ticks[0]));
  const yOf = (value) => bottom - (bottom - top) * share(value);
  const xOf = (index) => left + 20 + ((right - left - 40) * index) / Math.max(labels.length - 1, 1);

  const parts = ticks.flatMap((tick) => [
    line(left, yOf(tick), right, yOf(tick), { stroke: INK, 'stroke-opacity': 0.3 }),
    text(left - 8, yOf(tick) + 4, tick.toLocaleString('en'), { 'text-anchor': 'end' }),
  ]);
  parts.push(...labels.map((label, i) => text(xOf(i), bottom + 20, label, { 'text-anchor': 'middle' })));
  parts.push(text((left + right) / 2, bottom + 40, axis, { 'text-anchor': 'middle' }));

  const ends = [];
  // In reverse, so that the first is on top.
  for (const [name, lists] of Object.entries(series).reverse()) {
    const points = lists.flatMap((list, i) => (list.length > 0 ? { x: xOf(i), y: yOf(median(list)), list } : []));
    if (points.length === 0) continue;
    const stroke = colourOf(name);
    const style = { fill: 'none', stroke, 'stroke-width': name === 'gyre' ? 3.5 : 1.75 };
    if (name === 'bare') style['stroke-dasharray'] = '5 4';
    parts.push(
      element('polyline', { points: points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(' '), ...style }),
    );
    for (const { x, y, list } of points) {
      parts.push(line(x, yOf(Math.min(...list)), x, yOf(Math.max(...list)), { stroke }));
      parts.push(element('circle', { cx: x, cy: y, r: 3.5, fill: stroke }));
    }
    ends.push({ name, y: points.at(-1).y });
  }
  // Each name goes beside the end of its line, or just below the name above.
  let lowest = 0;
  for (const { name, y } of ends.sort((a, b) => a.y - b.y)) {
    lowest = Math.max(y + 4, lowest + LINE_HEIGHT);
    parts.push(text(right + 8, lowest, name, { fill: colourOf(name), 'font-size': 14, 'font-weight': weightOf(name) }));
  }
  return chart(title, Math.ceil(Math.max(bottom + 48, lowest + 6)), parts);
}

module.exports = { barChart, lineChart };
