#pragma once

// The live page. Whatever comes from the server goes in as textContent, never as markup.

#include <string_view>

namespace gyre::serve {

constexpr std::string_view kPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>gyre</title>
<link rel="icon" href="data:,">
<style>
  :root { color-scheme: light dark; font: 14px/1.45 system-ui, sans-serif; }
  body { max-width: 76rem; margin: 1.5rem auto; padding: 0 1rem; }
  h1 { font-size: 1.4rem; margin: 0; }
  h2 { font-size: 1rem; margin: 0; }
  section, li { border: 1px solid #8885; border-radius: 6px; padding: .75rem; margin: .75rem 0; }
  header { display: flex; flex-wrap: wrap; gap: .25rem 1rem; align-items: baseline; }
  .plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr)); gap: 1rem; }
  figure { margin: .5rem 0 0; }
  figcaption { display: flex; justify-content: space-between; }
  svg { display: block; width: 100%; height: 4rem; background: #8881; }
  polyline { fill: none; stroke: #2b7fd9; stroke-width: 1.5; vector-effect: non-scaling-stroke; }
  ol { list-style: none; padding: 0; margin: 0; overflow-wrap: anywhere; }
  ol:empty::before { content: "None so far."; }
  pre { margin: .25rem 0 0; white-space: pre-wrap; font-size: .85rem; }
  small, .totals, #note { opacity: .75; }
  [data-state] { font-weight: 600; color: light-dark(#b3261e, #ff8a80); }
  [data-state=serving] { color: light-dark(#1b7f3b, #6fd08c); }
</style>
<header><h1>gyre</h1><span id="note" role="status"></span></header>
<main id="loops"></main>
<h2>Latest stalls</h2>
<ol id="stalls"></ol>
<template id="loop"><section>
  <header><h2></h2><span data-state></span><span class="totals"></span></header>
  <div class="plots"></div>
</section></template>
<template id="plot"><figure>
  <figcaption><span></span><b></b></figcaption>
  <svg viewBox="0 -2 119 104" preserveAspectRatio="none" aria-hidden="true"><polyline/></svg>
  <small></small>
</figure></template>
<template id="stall"><li><b></b> <span></span><pre></pre></li></template>
<script src="page.js"></script>
)";

constexpr std::string_view kPageScript = R"js('use strict';
const POINTS = 120;
// Each has a title, a unit, the least top of its scale, and its value for a loop.
const PLOTS = [
  ['Utilisation', '%', 100, (loop) => loop.utilization * 100],
  ['Delay', ' ms', 20, (loop) => loop.delay * 1000],
  ['Requests', '/s', 10, (loop, last, seconds) => (last ? (loop.requests - last.requests) / seconds : 0)],
  ['Connections', '', 10, (loop) => loop.connections],
  ['Heap', ' MB', 16, (loop) => loop.heap / 2 ** 20],
];
const byId = (id) => document.getElementById(id);
const copyOf = (id) => byId(id).content.firstElementChild.cloneNode(true);
const whole = (value) => Math.round(value).toLocaleString('en');
function fill(element, texts) {
  for (const [selector, text] of Object.entries(texts)) element.querySelector(selector).textContent = text;
  return element;
}

const views = [];
function addView() {
  const section = byId('loops').appendChild(copyOf('loop'));
  const figures = PLOTS.map(() => section.querySelector('.plots').appendChild(copyOf('plot')));
  return { section, figures, series: PLOTS.map(() => []) };
}

function showLoop(loop, index) {
  const view = (views[index] ??= addView());
  const time = performance.now() / 1000;
  const totals = ['requests', 'sheds', 'takeovers', 'stalls', 'restarts'].map((key) => `${key} ${whole(loop[key])}`);
  const facts = [`pid ${loop.pid}`, ...totals].join(' · ');
  fill(view.section, { h2: `Loop ${index}`, '[data-state]': loop.state, '.totals': facts });
  view.section.querySelector('[data-state]').dataset.state = loop.state;
  PLOTS.forEach(([title, unit, least, read], place) => {
    const series = view.series[place];
    if (series.push(Math.max(0, read(loop, view.last, time - view.time))) > POINTS) series.shift();
    const top = Math.max(least, ...series);
    const points = series.map((value, x) => `${x + POINTS - series.length},${100 - (100 * value) / top}`);
    const texts = { span: title, b: whole(series.at(-1)) + unit, small: `0 to ${whole(top)}${unit}` };
    fill(view.figures[place], texts).querySelector('polyline').setAttribute('points', points.join(' '));
  });
  Object.assign(view, { last: loop, time });
}

function stallItem({ loop, began, duration, ended, request, place }) {
  const when = new Date(began).toLocaleTimeString();
  const title = `${when}: loop ${loop} blocked for ${whole(duration * 1000)} ms${ended ? '' : ' so far'}`;
  return fill(copyOf('stall'), { b: title, span: request, pre: place });
}

let shownStalls;
async function refresh() {
  try {
    const { loops, stalls } = await (await fetch('status.json')).json();
    loops.forEach(showLoop);
    // Only on a change, so that a stack can be selected and copied.
    if (shownStalls !== JSON.stringify(stalls)) byId('stalls').replaceChildren(...stalls.map(stallItem));
    shownStalls = JSON.stringify(stalls);
    byId('note').textContent = 'Plots show the last minute.';
  } catch {
    byId('note').textContent = 'The server is not answering.';
  }
  setTimeout(refresh, 60_000 / POINTS);
}
refresh();
)js";

}  // namespace gyre::serve
