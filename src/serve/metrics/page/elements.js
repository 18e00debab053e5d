// Making elements, and numbers as text. Whatever comes from the server goes into the page through append(), which
// takes a string as text and never as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const byId = (id) => document.getElementById(id);

/** An element in a colour of the style sheet's. */
export function coloured(node, colour) {
  node.style.color = `var(--${colour})`;
  return node;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

export const whole = (value) => Math.round(value).toLocaleString('en');
export const count = (value) => compact.format(value < 100 ? Math.round(value * 10) / 10 : value);
export const percent = (share) => `${whole(share * 100)}%`;
export const duration = (ms) => (ms < 1000 ? `${count(ms)} ms` : `${count(ms / 1000)} s`);
export const megabytes = (value) => `${whole(value)} MB`;
export const clock = (time) => new Date(time).toLocaleTimeString('en-GB');
