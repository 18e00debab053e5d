// The flame graph. A stack is { ms, frames }, and each frame is "name (script)".

import { duration, element, percent } from './elements.js';

const ROW = 22;
const NARROWEST = 0.002;

function treeOf(stacks) {
  const make = (frame, parent) => ({ frame, path: parent ? [...parent.path, frame] : [], ms: 0, children: new Map() });
  const root = make('all');
  for (const { ms, frames } of stacks) {
    let node = root;
    node.ms += ms;
    for (const frame of frames) {
      if (!node.children.has(frame)) node.children.set(frame, make(frame, node));
      node = node.children.get(frame);
      node.ms += ms;
    }
  }
  return root;
}

function kindOf(frame) {
  if (frame.includes('/node_modules/')) return 'package';
  return /\((\/|file:)/.test(frame) ? 'own' : 'runtime';
}

/** Of a script's path, only the package's name or else the file's. */
const shorten = (frame) =>
  frame.replace(/\([^(]*\/node_modules\/((@[^/]+\/)?[^/]+).*/, '($1)').replace(/\((\/|file:).*\//, '(');

/** Returns a function that draws stacks. The frame under the pointer is described in `caption`. */
export function makeFlame(parent, caption) {
  let root;
  let zoomed = [];

  function place(node, left, width) {
    const share = `${duration(node.ms)}, ${percent(node.ms / root.ms)}`;
    const box = element('button', { type: 'button', class: kindOf(node.frame) }, `${shorten(node.frame)} · ${share}`);
    Object.assign(box.style, { top: `${node.path.length * ROW}px`, left: `${left * 100}%`, width: `${width * 100}%` });
    box.onpointerenter = box.onfocus = () => caption.replaceChildren(`${node.frame}: ${share}`);
    box.onclick = () => {
      zoomed = node.path;
      draw();
    };
    parent.append(box);

    // Above the frame that is zoomed to, only its callers are shown, at the full width.
    const towards = node.children.get(zoomed[node.path.length]);
    if (towards) return place(towards, left, width);
    let depth = node.path.length + 1;
    for (const child of [...node.children.values()].sort((a, b) => b.ms - a.ms)) {
      const part = (width * child.ms) / node.ms;
      if (part >= NARROWEST) depth = Math.max(depth, place(child, left, part));
      left += part;
    }
    return depth;
  }

  function draw() {
    // The period may have changed, and have nothing of what was zoomed to.
    if (!zoomed.reduce((node, frame) => node?.children.get(frame), root)) zoomed = [];
    parent.replaceChildren();
    parent.style.height = root.ms > 0 ? `${place(root, 0, 1) * ROW}px` : '';
  }

  return (stacks) => {
    root = treeOf(stacks);
    draw();
  };
}
