// What terminals send for each key: xterm's, rxvt's, PuTTY's and the Linux console's sequences.

export interface Key {
  sequence?: string;
  name?: string | undefined;
  ctrl?: boolean;
  meta?: boolean;
  shift?: boolean;
  code?: string;
}

export const ESCAPE = '\x1b';

const CHARACTERS: Record<string, string> = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  ' ': 'space',
  [ESCAPE]: 'escape',
};
const ARROWS = { A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear' };
const LETTERED = { ...ARROWS, F: 'end', H: 'home', P: 'f1', Q: 'f2', R: 'f3', S: 'f4' };
const EDITING = { 1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end' };
const FUNCTION_KEYS = [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24];

const CODES = new Map<string, Key>([
  ['[Z', { name: 'tab', shift: true }],
  ['[[5~', { name: 'pageup' }],
  ['[[6~', { name: 'pagedown' }],
  ['[200~', { name: 'paste-start' }],
  ['[201~', { name: 'paste-end' }],
]);
for (const [letter, name] of Object.entries(LETTERED)) CODES.set(`[${letter}`, { name }).set(`O${letter}`, { name });
for (const [letter, name] of Object.entries(ARROWS)) {
  CODES.set(`[${letter.toLowerCase()}`, { name, shift: true }).set(`O${letter.toLowerCase()}`, { name, ctrl: true });
}
for (const [number, name] of Object.entries(EDITING)) {
  CODES.set(`[${number}~`, { name }).set(`[${number}$`, { name, shift: true }).set(`[${number}^`, { name, ctrl: true });
}
for (const [index, number] of FUNCTION_KEYS.entries()) CODES.set(`[${number}~`, { name: `f${index + 1}` });
for (const [index, letter] of [...'ABCDE'].entries()) CODES.set(`[[${letter}`, { name: `f${index + 1}` });

function withoutEscapes(sequence: string): string {
  return sequence.slice(sequence[1] === ESCAPE ? 2 : 1);
}

/** Whether `sequence` is only the start of a key. The bounds keep bad input from being held back for long. */
export function isPartial(sequence: string): boolean {
  return sequence[0] === ESCAPE && /^(?:O\d?|\[\[?[\d;]{0,16})?$/.test(withoutEscapes(sequence));
}

export function describeKey(sequence: string): Key {
  const key: Key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const isEscaped = sequence[0] === ESCAPE;
  const body = isEscaped ? withoutEscapes(sequence) || ESCAPE : sequence;
  if (body.length > 1 && /^[O[]/.test(body)) return describeCode(key, body);

  key.meta = isEscaped;
  if (Object.hasOwn(CHARACTERS, body)) {
    key.name = CHARACTERS[body];
  } else if (body <= '\x1a') {
    key.name = String.fromCharCode(body.charCodeAt(0) + 0x60);
    key.ctrl = true;
  } else if (/^[\da-z]$/i.test(body)) {
    key.name = body.toLowerCase();
    key.shift = key.name !== body;
  }
  return key;
}

function describeCode(key: Key, body: string): Key {
  const numbered = /^(\[\[?\d+)(?:;(\d+))?([~^$])$/.exec(body);
  const match = numbered ?? /^(O|\[\[?)(?:\d;)?(\d)?([a-z])$/i.exec(body);
  // The parameter is one more than a set of bits: shift, alt, control and meta.
  const modifiers = Number(match?.[2] ?? 1) - 1;
  key.shift = (modifiers & 1) !== 0;
  key.meta = (modifiers & 10) !== 0;
  key.ctrl = (modifiers & 4) !== 0;
  key.code = match ? match[1] + match[3] : body;
  return Object.assign(key, CODES.get(key.code) ?? { name: 'undefined' });
}
