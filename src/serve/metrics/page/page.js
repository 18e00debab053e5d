// The live page. It keeps a copy of the server's history, and shows one period of it. Times are the server's.

import { colourOfLoop, makeCharts } from './charts.js';
import { byId, clock, coloured, duration, element, megabytes, percent, whole } from './elements.js';
import { makeFlame } from './flame.js';

const MINUTE = 60_000;
const SPANS = [1, 5, 15];
// As many as the server keeps.
const MOST_STALLS = 50;
const BAD_EVENT = /failed|ended|timeout/;

const COLUMNS = {
  Pid: (loop) => String(loop.pid || '–'),
  Busy: (loop) => percent(loop.utilization),
  Delay: (loop) => duration(loop.delay * 1000),
  'In flight': (loop) => whole(loop.inFlight) + (loop.inFlightLimit > 0 ? ` of ${whole(loop.inFlightLimit)}` : ''),
  Connections: (loop) => whole(loop.connections),
  Memory: (loop) => megabytes(loop.resident / 2 ** 20),
  Heap: (loop) => megabytes(loop.heap / 2 ** 20),
  Requests: (loop) => whole(loop.requests),
  '5xx': (loop) => whole(loop.serverErrors),
  Shed: (loop) => whole(loop.sheds),
  'Taken over': (loop) => whole(loop.takeovers),
  Stalls: (loop) => whole(loop.stalls),
  Restarts: (loop) => whole(loop.restarts),
  Recycled: (loop) => whole(loop.recycles),
};

const ROUTE_COLUMNS = {
  Route: ({ route }) => route,
  Known: ({ named }) => (named ? 'by its flag' : 'learnt'),
  'Runs on': ({ keptApart }) => (keptApart ? bulkhead() : 'every loop'),
  'Blocks for': ({ block }) => (block > 0 ? duration(block * 1000) : '–'),
  Requests: ({ requests }) => whole(requests),
  Blocks: ({ blocks }) => whole(blocks),
};

let status;
let samples = [];
// Either `minutes` up to now, or the fixed times of a drag. With neither, it is as much as there is.
let chosen = {};

const drawCharts = makeCharts(byId('charts'), (from, to) => choose({ from, to }));
const drawFlame = makeFlame(byId('flame'), byId('frame'));
const buttons = SPANS.map((minutes) => {
  const button = element('button', { type: 'button' }, `${minutes} min`);
  button.onclick = () => choose({ minutes });
  return byId('spans').appendChild(button);
});

async function load(path) {
  return (await fetch(path, { signal: AbortSignal.timeout(5000) })).json();
}

function period() {
  if (chosen.from) return chosen;
  const known = status.time - (samples[0]?.time ?? status.time);
  const minutes = chosen.minutes ?? SPANS.find((span) => span * MINUTE >= known) ?? SPANS.at(-1);
  return { from: status.time - minutes * MINUTE, to: status.time, minutes };
}

// Elements are replaced only on a change, so that text can be selected and copied.
const shown = new WeakMap();
function onChange(key, data, show) {
  const json = JSON.stringify(data);
  if (shown.get(key) !== json) show(data);
  shown.set(key, json);
}

function showHealth(text, isGood) {
  Object.assign(byId('health'), { textContent: text, className: isGood ? 'good' : 'bad' });
}

function showSummary(seen, stalls) {
  // Each sample has the rates of about one second.
  const total = (key) => seen.reduce((sum, sample) => sum + sample[key], 0);
  const worst = (read) => Math.max(0, ...seen.map(read));
  const tiles = [
    ['Requests', whole(total('requests'))],
    ['Answered 5xx', whole(total('serverErrors')), total('serverErrors') > 0],
    ['Shed', whole(total('sheds')), total('sheds') > 0],
    ['Worst p99', duration(worst(({ p99 }) => p99))],
    ['Worst loop delay', duration(1000 * worst(({ loops }) => Math.max(...loops.map(({ delay }) => delay))))],
    ['Stalls', whole(stalls.length) + (stalls.length === MOST_STALLS ? '+' : ''), stalls.length > 0],
  ];
  const tile = ([title, text, isBad]) =>
    element('div', {}, element('dt', {}, title), element('dd', { class: isBad ? 'bad' : '' }, text));
  onChange(byId('summary'), tiles, () => byId('summary').replaceChildren(...tiles.map(tile)));
}

/** Each entry is { key, time, title, detail, isBad }. Those that the user has opened stay open. */
function showList(list, entries) {
  const opened = new Set([...list.querySelectorAll('[open]')].map((details) => details.dataset.key));
  function item({ key, time, title, detail, isBad }) {
    const heading = [element('time', {}, clock(time)), element('span', { class: isBad ? 'bad' : '' }, title)];
    if (!detail) return element('li', {}, ...heading);
    const details = element(
      'details',
      { 'data-key': key },
      element('summary', {}, ...heading),
      element('pre', {}, detail),
    );
    details.open = opened.has(key);
    return element('li', {}, details);
  }
  onChange(list, entries, () => list.replaceChildren(...entries.map(item)));
}

function stallEntry({ loop, began, duration: seconds, ended, request, place }) {
  const title = `loop ${loop} blocked for ${duration(seconds * 1000)}${ended ? '' : ' so far'} ${request}`;
  return { key: `${loop} ${began}`, time: began, title, detail: place, isBad: !ended };
}

function eventEntry({ time, event, text }) {
  const [title, ...rest] = text.split('\n');
  return { key: `${event} ${time}`, time, title, detail: rest.join('\n'), isBad: BAD_EVENT.test(event) };
}

function showLoops() {
  const row = (loop, index) =>
    element(
      'tr',
      {},
      coloured(element('td', {}, `#${index}`), colourOfLoop(index)),
      element('td', { class: loop.state === 'serving' ? 'good' : 'bad' }, loop.state),
      ...Object.values(COLUMNS).map((read) => element('td', {}, read(loop))),
    );
  const titles = ['Loop', 'State', ...Object.keys(COLUMNS)].map((title) => element('th', {}, title));
  byId('loops').replaceChildren(element('tr', {}, ...titles), ...status.loops.map(row));
}

function bulkhead() {
  const loops = status.loops.flatMap((loop, index) => (loop.bulkhead ? [`#${index}`] : []));
  return loops.length > 0 ? `loop ${loops.join(', ')} alone` : 'part of the loops';
}

function showSlowRoutes() {
  const rows = status.slowRoutes.map((route) => Object.values(ROUTE_COLUMNS).map((read) => read(route)));
  const row = (tag, cells) => element('tr', {}, ...cells.map((text) => element(tag, {}, text)));
  byId('slow').hidden = rows.length === 0;
  onChange(byId('routes'), rows, () =>
    byId('routes').replaceChildren(row('th', Object.keys(ROUTE_COLUMNS)), ...rows.map((cells) => row('td', cells))),
  );
}

function show() {
  if (!status) return;
  const { from, to, minutes } = period();
  const isWithin = ({ time }) => time >= from && time <= to;
  const seen = samples.filter(isWithin);
  const events = status.events.map(eventEntry).filter(isWithin);
  const stalls = status.stalls.filter(({ began, duration }) => began <= to && began + duration * 1000 >= from);
  byId('period').textContent = `${clock(from)} to ${clock(to)}${minutes ? '' : ', paused'}`;
  for (const [index, button] of buttons.entries()) button.ariaPressed = SPANS[index] === minutes;
  showSummary(seen, stalls);
  drawCharts({ from, to, samples: seen, events });
  showList(byId('stalls'), stalls.map(stallEntry));
  showList(byId('events'), events);
  showSlowRoutes();
  showLoops();
}

async function showBlocked() {
  const asked = chosen;
  const { from, to } = period();
  const stacks = await load(`blocked.json?from=${from}&to=${to}`);
  if (asked === chosen) onChange(byId('flame'), stacks, drawFlame);
}

function choose(choice) {
  chosen = choice;
  show();
  // The next refresh says so if the server has gone.
  showBlocked().catch(() => {});
}

async function loadHistory() {
  const { serverKeys, loopKeys, samples: rows } = await load(`history.json?from=${samples.at(-1)?.time ?? 0}`);
  const named = (keys, values) => Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  for (const [time, server, loops] of rows) {
    samples.push({ time, ...named(serverKeys, server), loops: loops.map((loop) => named(loopKeys, loop)) });
  }
}

async function refresh() {
  try {
    await loadHistory();
    status = await load('status.json');
    // What the user has paused on stays, however old it grows.
    const isKept = ({ time }) =>
      time >= status.time - SPANS.at(-1) * MINUTE || (time >= chosen.from && time <= chosen.to);
    samples = samples.filter(isKept);
    const serving = status.loops.filter(({ state }) => state === 'serving').length;
    showHealth(`${serving} of ${status.loops.length} serving`, serving === status.loops.length);
    show();
    await showBlocked();
  } catch {
    showHealth('The server is not answering', false);
  }
  setTimeout(refresh, 1000);
}

addEventListener('resize', show);
refresh();
