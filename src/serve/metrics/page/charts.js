// The charts of the history. A sample is { time, ...the server's series, loops: [{ ...a loop's series }] }.

import { clock, coloured, count, duration, element, megabytes, percent, shape } from './elements.js';

const HEIGHT = 128;
const [LEFT, TOP, BOTTOM] = [52, 10, HEIGHT - 18];
const LOOP_COLOURS = ['blue', 'green', 'violet', 'amber', 'teal', 'red'];
const MOST_IN_LEGEND = 3;
const MB = 2 ** -20;

export const colourOfLoop = (index) => LOOP_COLOURS[index % LOOP_COLOURS.length];

const ofServer = (key, label, colour) => ({ label, colour, read: (sample) => sample[key] });

// A chart has either `lines`, or a line for each loop. `least` is the lowest top of its scale.
const CHARTS = [
  {
    title: 'Requests a second',
    lines: [
      ofServer('requests', 'all', 'blue'),
      ofServer('clientErrors', '4xx', 'amber'),
      ofServer('serverErrors', '5xx', 'red'),
    ],
  },
  {
    title: 'Latency',
    format: duration,
    lines: [ofServer('p50', 'p50', 'blue'), ofServer('p90', 'p90', 'violet'), ofServer('p99', 'p99', 'red')],
  },
  {
    title: 'Sheds a second',
    lines: [ofServer('sheds', 'shed', 'red'), ofServer('takeovers', 'taken over', 'teal')],
  },
  { title: 'Loop delay', format: duration, least: 20, ofLoop: (loop) => loop.delay * 1000 },
  { title: 'Utilisation', format: percent, least: 1, ofLoop: (loop) => loop.utilization },
  { title: 'Requests in flight', ofLoop: (loop) => loop.inFlight },
  { title: 'Connections', ofLoop: (loop) => loop.connections },
  { title: 'Memory', format: megabytes, ofLoop: (loop) => loop.resident * MB },
  { title: 'Heap', format: megabytes, ofLoop: (loop) => loop.heap * MB },
];

function linesOf({ lines, ofLoop }, samples) {
  if (lines) return lines;
  const length = Math.max(0, ...samples.map(({ loops }) => loops.length));
  return Array.from({ length }, (_, index) => ({
    label: `#${index}`,
    colour: colourOfLoop(index),
    read: ({ loops }) => (loops[index] ? ofLoop(loops[index]) : null),
  }));
}

/** The next round number, whose half is round too. */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 3, 4, 6, 8, 10].find((step) => unit * step >= value * 0.999);
}

/** A missing value leaves a gap, and one that stands alone is a dot. */
function pathOf(points) {
  let isOpen = false;
  let path = '';
  for (const point of points) {
    if (point) path += isOpen ? `L${point}` : `M${point}h0`;
    isOpen = Boolean(point);
  }
  return path;
}

class Chart {
  #legend = element('figcaption');
  #svg = shape('svg', { role: 'img' });
  #cursor = shape('rect', { class: 'cursor', y: TOP, height: BOTTOM - TOP });
  #lines = [];
  #view;

  constructor(settings, parent) {
    this.settings = { format: count, least: 10, ...settings };
    this.#svg.setAttribute('aria-label', settings.title);
    parent.append(element('figure', {}, this.#legend, this.#svg));
  }

  /** `listener` gets each pointer event, with the time that it is over. */
  onPointer(listener) {
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointerleave', 'pointercancel']) {
      this.#svg.addEventListener(type, (event) => {
        if (!this.#view) return;
        if (type === 'pointerdown') this.#svg.setPointerCapture(event.pointerId);
        const { from, to, width } = this.#view;
        const share = (event.clientX - this.#svg.getBoundingClientRect().left - LEFT) / (width - LEFT);
        listener(type, Math.round(from + Math.min(1, Math.max(0, share)) * (to - from)));
      });
    }
  }

  #x(time) {
    const { from, to, width } = this.#view;
    return LEFT + ((time - from) / (to - from)) * (width - LEFT);
  }

  draw(view) {
    const { from, to, samples, events } = view;
    const { format, least } = this.settings;
    const width = this.#svg.clientWidth;
    this.#view = { ...view, width };
    this.#lines = linesOf(this.settings, samples);
    const values = this.#lines.map(({ read }) => samples.map(read));
    const top = roundUp(Math.max(least, ...values.map((line) => Math.max(...line))));
    const y = (value) => BOTTOM - (value / top) * (BOTTOM - TOP);
    const point = (value, at) => value !== null && `${this.#x(samples[at].time).toFixed(1)},${y(value).toFixed(1)}`;
    const label = (text, x, y, anchor) => shape('text', { x, y, 'text-anchor': anchor }, text);
    this.#svg.replaceChildren(
      ...[0, top / 2, top].flatMap((value) => [
        shape('path', { class: 'grid', d: `M${LEFT},${y(value)}H${width}` }),
        label(format(value), LEFT - 6, y(value) + 4, 'end'),
      ]),
      ...['start', 'middle', 'end'].map((anchor, half) => {
        const time = from + ((to - from) * half) / 2;
        return label(clock(time), this.#x(time), HEIGHT - 3, anchor);
      }),
      ...events.map(({ time, isBad }) =>
        shape('path', { class: isBad ? 'event bad' : 'event', d: `M${this.#x(time)},${TOP}V${BOTTOM}` }),
      ),
      ...values.map((line, index) =>
        coloured(shape('path', { class: 'line', d: pathOf(line.map(point)) }), this.#lines[index].colour),
      ),
      this.#cursor,
    );
  }

  /** Marks from `anchor` to `time`, and shows the values at `time`. With neither, they are the latest. */
  point(time, anchor = time) {
    const { samples } = this.#view;
    const [left, right] = time ? [this.#x(Math.min(time, anchor)), this.#x(Math.max(time, anchor))] : [0, 0];
    this.#cursor.setAttribute('x', left);
    this.#cursor.setAttribute('width', time ? Math.max(right - left, 0.1) : 0);

    const sample = samples.find((each) => each.time >= time - 500) ?? samples.at(-1);
    let shown = this.#lines.map((line) => ({ ...line, value: sample ? line.read(sample) : null }));
    if (shown.length > MOST_IN_LEGEND) shown = shown.sort((a, b) => b.value - a.value).slice(0, MOST_IN_LEGEND);
    const describe = ({ label, colour, value }) =>
      coloured(element('span', {}, `${label}: ${value === null ? '–' : this.settings.format(value)}`), colour);
    this.#legend.replaceChildren(element('b', {}, this.settings.title), ...shown.map(describe));
  }
}

/** Returns a function that draws a view. `onSelect` gets the two times that a drag was between. */
export function makeCharts(parent, onSelect) {
  const charts = CHARTS.map((settings) => new Chart(settings, parent));
  let pointed;
  let anchor;
  const point = () => {
    for (const chart of charts) chart.point(pointed, anchor);
  };
  function onPointer(type, time) {
    const began = anchor;
    if (type !== 'pointermove') anchor = type === 'pointerdown' ? time : undefined;
    pointed = type === 'pointerdown' || type === 'pointermove' ? time : undefined;
    if (type === 'pointerup' && Math.abs(time - began) >= 2000) onSelect(Math.min(began, time), Math.max(began, time));
    point();
  }
  for (const chart of charts) chart.onPointer(onPointer);
  return (view) => {
    for (const chart of charts) chart.draw(view);
    point();
  };
}
